module = "terraform-aws-modules/autoscaling/aws"
name   = "terraform-aws-autoscaling"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-autoscaling/blob/master/docs/UPGRADE-4.0.md"

rule "output-prefix" {
  why = "The outputs lost their `this_`."

  redirect "this_autoscaling_group_arn" {
    to = new.autoscaling_group_arn
  }

  redirect "this_autoscaling_group_availability_zones" {
    to = new.autoscaling_group_availability_zones
  }

  redirect "this_autoscaling_group_default_cooldown" {
    to = new.autoscaling_group_default_cooldown
  }

  redirect "this_autoscaling_group_desired_capacity" {
    to = new.autoscaling_group_desired_capacity
  }

  redirect "this_autoscaling_group_health_check_grace_period" {
    to = new.autoscaling_group_health_check_grace_period
  }

  redirect "this_autoscaling_group_health_check_type" {
    to = new.autoscaling_group_health_check_type
  }

  redirect "this_autoscaling_group_id" {
    to = new.autoscaling_group_id
  }

  redirect "this_autoscaling_group_load_balancers" {
    to = new.autoscaling_group_load_balancers
  }

  redirect "this_autoscaling_group_max_size" {
    to = new.autoscaling_group_max_size
  }

  redirect "this_autoscaling_group_min_size" {
    to = new.autoscaling_group_min_size
  }

  redirect "this_autoscaling_group_name" {
    to = new.autoscaling_group_name
  }

  redirect "this_autoscaling_group_target_group_arns" {
    to = new.autoscaling_group_target_group_arns
  }

  redirect "this_autoscaling_group_vpc_zone_identifier" {
    to = new.autoscaling_group_vpc_zone_identifier
  }

  redirect "this_launch_configuration_id" {
    to = new.launch_configuration_id
  }

  redirect "this_launch_configuration_name" {
    to = new.launch_configuration_name
  }
}

rule "launch-configuration-switches" {
  why    = "The launch configuration must now be asked for."
  effect = "replaces"

  pin "create_lc" {
    value = true
  }

  pin "use_lc" {
    value = true
  }
}

rule "instance-profile" {
  why = "`iam_instance_profile` is now `iam_instance_profile_name`."

  rename "iam_instance_profile" {
    to = "iam_instance_profile_name"
  }
}

rule "group-name" {
  why = "`name` now also names the group."

  rewrite {
    takes = ["asg_name", "name"]
    when  = written(old.asg_name) && (written(old.lc_name) || (is_literal(old.create_lc) && !old.create_lc))

    write {
      name          = old.asg_name
      instance_name = old.name
    }
  }

  gone {
    paths  = "asg_name"
    remedy = <<-EOT
      Another name would replace the group. Give its value to `name`, and the present `name` to `instance_name` and
      `lc_name`.
    EOT
  }
}

rule "group-defaults" {
  why    = <<-EOT
    The group no longer collects metrics by default. The launch configuration has no default tenancy, and another
    one replaces it.
  EOT
  effect = "disrupts"

  pin "enabled_metrics" {
    value = [
      "GroupMinSize",
      "GroupMaxSize",
      "GroupDesiredCapacity",
      "GroupInServiceInstances",
      "GroupPendingInstances",
      "GroupStandbyInstances",
      "GroupTerminatingInstances",
      "GroupTotalInstances",
    ]
  }

  pin "enable_monitoring" {
    value = true
    when  = !(is_literal(old.create_lc) && !old.create_lc)
  }

  pin "placement_tenancy" {
    value = "default"
    when  = !(is_literal(old.create_lc) && !old.create_lc)
  }
}

rule "provider-defaults" {
  why = <<-EOT
    These inputs default to null now, and the provider or AWS then has the same value. The tags reach the group as
    they did, without a `null_resource`.
  EOT
  differs = [
    "var.{default_cooldown,ebs_optimized,force_delete,health_check_grace_period,max_instance_lifetime}",
    "var.{metrics_granularity,min_elb_capacity,termination_policies}",
    "var.tags.propagate_at_launch",
    "null_resource.tags_as_list_of_maps",
  ]
}

rule "recreate-group" {
  why     = "The module no longer replaces the group when its launch configuration changes."
  differs = "random_pet.asg_name"

  remove {
    arguments = "recreate_asg_when_lc_changes"
    values    = [false]
    reason    = "it was off"
    otherwise = <<-EOT
      The group's name has the two words of `random_pet.asg_name`. Add them to `name`, or the group is replaced. Use
      `instance_refresh` to roll out a new launch configuration.
    EOT
  }
}

rule "lifecycle-hook" {
  why = "The initial lifecycle hook is now an entry of a list, and one resource serves with or without it."

  moved {
    from = "aws_autoscaling_group.this_with_initial_lifecycle_hook"
    to   = "aws_autoscaling_group.this"
    when = is_literal(old.create_asg_with_initial_lifecycle_hook) && old.create_asg_with_initial_lifecycle_hook
  }

  rewrite {
    takes = [
      "create_asg_with_initial_lifecycle_hook",
      "initial_lifecycle_hook_{name,lifecycle_transition,default_result,heartbeat_timeout}",
      "initial_lifecycle_hook_{notification_metadata,notification_target_arn,role_arn}",
    ]
    when   = is_literal(old.create_asg_with_initial_lifecycle_hook) && old.create_asg_with_initial_lifecycle_hook
    drops  = "create_asg_with_initial_lifecycle_hook"
    reason = "the list says the same"

    write {
      initial_lifecycle_hooks = [{
        name                    = old.initial_lifecycle_hook_name
        lifecycle_transition    = old.initial_lifecycle_hook_lifecycle_transition
        default_result          = coalesce(old.initial_lifecycle_hook_default_result, "ABANDON")
        heartbeat_timeout       = coalesce(old.initial_lifecycle_hook_heartbeat_timeout, 60)
        notification_metadata   = old.initial_lifecycle_hook_notification_metadata
        notification_target_arn = old.initial_lifecycle_hook_notification_target_arn
        role_arn                = old.initial_lifecycle_hook_role_arn
      }]
    }
  }
}
