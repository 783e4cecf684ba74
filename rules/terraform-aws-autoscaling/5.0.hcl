module = "terraform-aws-modules/autoscaling/aws"
name   = "terraform-aws-autoscaling"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-autoscaling/blob/master/docs/UPGRADE-5.0.md"

rule "tag-propagation" {
  why    = "Every tag is now handed on to the instances."
  inside = "tags.*"
  effect = "changes_in_place"

  advise {
    set         = "propagate_at_launch"
    when        = !old.propagate_at_launch
    stays_valid = true
    remedy      = "From release 9, list it in `autoscaling_group_tags_not_propagate_at_launch`."
  }
}

rule "tags-map" {
  effect = "changes_in_place"
  why    = "`tags` is now a map, and takes the place of `tags_as_map`."

  remove {
    arguments  = ["tags", "tags_as_map"]
    only_empty = true
  }

  advise {
    set         = "propagate_name"
    when        = !old.propagate_name
    stays_valid = true
    outcome     = "manual"
    remedy      = <<-EOT
      Every tag now reaches the instances. From release 9, list the others in
      `autoscaling_group_tags_not_propagate_at_launch`.
    EOT
  }

  remove {
    arguments = "propagate_name"
    values    = [true]
    reason    = "that is now always so"
  }

  regroup "tags" {
    key       = old.key
    value     = old.value
    when      = is_literal(length(old.tags))
    otherwise = "Write it as a map from each key to its value."
  }

  regroup "tags" {
    key   = item.key
    value = item.value
  }

  rewrite {
    takes = ["tags", "tags_as_map"]
    when  = written(old.tags_as_map)

    write {
      tags = written(old.tags) ? merge(old.tags, old.tags_as_map) : old.tags_as_map
    }
  }
}

rule "launch-configuration" {
  why   = "The module no longer has launch configurations."
  since = "5.1.0"

  remove {
    arguments = ["create_lc", "use_lc"]
    values    = [false]
    reason    = "it was off"
    otherwise = <<-EOT
      Release 5.1 has no launch configurations, so `aws_launch_configuration.this` would be destroyed. On the release
      in use, switch to a launch template with `create_lt` and `use_lt`, and apply that first.
    EOT
  }
}

rule "launch-template-names" {
  effect = "disrupts"
  why    = "The inputs for the launch template have new names, and it is created by default."
  since  = "5.1.0"

  pin "create_launch_template" {
    value = false
    when  = !written(old.create_lt)
  }

  remove {
    arguments = "use_lt"
    values    = [true]
    reason    = "the group now always has a launch template"
  }

  rename "create_asg" {
    to = "create"
  }

  rename "create_lt" {
    to = "create_launch_template"
  }

  rename "description" {
    to = "launch_template_description"
  }

  rename "lt_name" {
    to = "launch_template_name"
  }

  rename "lt_use_name_prefix" {
    to = "launch_template_use_name_prefix"
  }

  rename "lt_version" {
    to = "launch_template_version"
  }
}
