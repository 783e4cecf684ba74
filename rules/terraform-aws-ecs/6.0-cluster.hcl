module = "terraform-aws-modules/ecs/aws//{,modules/cluster}"
name   = "terraform-aws-ecs"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/docs/UPGRADE-6.0.md"

rule "cluster-empty-values" {
  why = "A setting is now left out with null, and no longer with an empty value."

  remove {
    arguments = [
      "autoscaling_capacity_providers",
      "cluster_configuration",
      "cluster_service_connect_defaults",
      "fargate_capacity_providers",
      "task_exec_iam_statements",
    ]
    only_empty = true
  }
}

rule "exec-logging-default" {
  why    = "By default, ECS Exec now logs to the log group of the cluster."
  effect = "disrupts"

  pin "cluster_configuration" {
    value = {
      execute_command_configuration = { logging = "DEFAULT" }
    }
  }
}

rule "exec-logging" {
  why    = "ECS Exec now logs to the module's log group wherever there is a `log_configuration`, and only there."
  inside = "cluster_configuration.execute_command_configuration"
  effect = "disrupts"

  advise {
    set = "log_configuration"
    when = (
      old.log_configuration.cloud_watch_log_group_name != null &&
      !(is_literal(call.create_cloudwatch_log_group) && !call.create_cloudwatch_log_group)
    )
    stays_valid = true
    remedy      = <<-EOT
      The module's own log group now takes the place of this one. To keep yours, set `create_cloudwatch_log_group =
      false`, which destroys the module's.
    EOT
  }

  pin "logging" {
    value = "DEFAULT"
    when  = is_literal(call.create_cloudwatch_log_group) && !call.create_cloudwatch_log_group
  }

  pin "log_configuration" {
    value = {}
    when = (
      !(is_literal(call.create_cloudwatch_log_group) && !call.create_cloudwatch_log_group) &&
      coalesce(old.logging, "OVERRIDE") == "OVERRIDE"
    )
  }
}

rule "settings-list" {
  why = "The settings of the cluster must now be a list."

  rewrite {
    takes = "cluster_settings"

    write {
      cluster_settings = (
        is_map(old.cluster_settings) ? [old.cluster_settings] :
        is_list(old.cluster_settings) ? old.cluster_settings :
        flatten([old.cluster_settings])
      )
    }
  }
}

rule "statement-sid" {
  effect = "changes_in_place"
  why    = "A statement's key is now its default `sid`, which IAM limits to letters and digits."
  inside = "task_exec_iam_statements.*"

  pin "sid" {
    value = replace(replace(tostring(key), "_", ""), "-", "")
    when  = replace(replace(tostring(key), "_", ""), "-", "") != tostring(key)
  }
}

rule "cluster-statements" {
  why = "`task_exec_iam_statements` must now be a map."

  regroup "task_exec_iam_statements" {}
}

rule "fargate-strategy" {
  why    = "The `base` and `weight` of a Fargate provider are no longer nested."
  inside = "fargate_capacity_providers.*"

  rewrite {
    takes  = "default_capacity_provider_strategy"
    drops  = "default_capacity_provider_strategy.capacity_provider"
    reason = "the module never read it"

    write {
      base   = old.default_capacity_provider_strategy.base
      weight = old.default_capacity_provider_strategy.weight
    }
  }
}

rule "default-strategy" {
  effect = "changes_in_place"
  why    = <<-EOT
    `default_capacity_provider_strategy` is now an input of its own, and takes the place of
    `fargate_capacity_providers`.
  EOT

  advise {
    unset       = "fargate_capacity_providers"
    when        = !written(old.autoscaling_capacity_providers) && !(is_literal(old.create) && !old.create)
    outcome     = "note"
    stays_valid = true
    remedy      = <<-EOT
      The module now manages the capacity providers even if it is given none, and would detach any that were attached
      elsewhere. Name those in `default_capacity_provider_strategy`.
    EOT
  }

  rewrite {
    takes     = "fargate_capacity_providers"
    only_if   = coalesce(old.default_capacity_provider_use_fargate, true)
    otherwise = <<-EOT
      Release 6 attaches a Fargate provider only as part of the default strategy. Go on to 7, and name it in
      `cluster_capacity_providers`.
    EOT

    write {
      default_capacity_provider_strategy = old.fargate_capacity_providers
    }
  }

  regroup "autoscaling_capacity_providers" {
    is_map    = true
    copies    = true
    when      = is_literal(old.default_capacity_provider_use_fargate) && !old.default_capacity_provider_use_fargate
    to        = "default_capacity_provider_strategy"
    key       = coalesce(old.name, key)
    value     = coalesce(old.default_capacity_provider_strategy, {})
    otherwise = "Give `default_capacity_provider_strategy` an entry for each provider, with its `base` and `weight`."
  }

  remove {
    arguments = "default_capacity_provider_use_fargate"
    only_if   = is_literal(old.default_capacity_provider_use_fargate) && !written(old.fargate_capacity_providers)
    reason    = "the strategy now names its providers"
    otherwise = "Put the providers that it chooses in `default_capacity_provider_strategy`."
  }
}

rule "strategy-name" {
  why    = "The key of an entry names its capacity provider."
  inside = "default_capacity_provider_strategy.*"

  remove {
    arguments = "capacity_provider"
    reason    = "the module never read it"
  }
}

rule "autoscaling-provider" {
  why    = "An Auto Scaling provider no longer holds its part of the default strategy."
  inside = "autoscaling_capacity_providers.*"

  remove {
    arguments = "default_capacity_provider_strategy"
    reason    = "the call's `default_capacity_provider_strategy` now has what counted"
  }
}

rule "log-group-tag" {
  why     = "The cluster's log group now has its own name as its `Name` tag. Nothing else about it changes."
  differs = ["aws_cloudwatch_log_group.this.*.Name", "module.cluster.aws_cloudwatch_log_group.this.*.Name"]
}
