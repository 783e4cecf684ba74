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
