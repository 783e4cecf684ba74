# The inputs of a service, whether that is a call or an entry of the top module's `services`.
module = "terraform-aws-modules/ecs/aws//{,modules/service}"
name   = "terraform-aws-ecs"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/docs/UPGRADE-6.0.md"

rule "service-empty-values" {
  why    = "A setting is now left out with null, and no longer with an empty value."
  inside = ["", "services.*"]

  remove {
    arguments = [
      "alarms",
      "autoscaling_scheduled_actions",
      "capacity_provider_strategy",
      "deployment_circuit_breaker",
      "deployment_controller",
      "ephemeral_storage",
      "iam_role_statements",
      "inference_accelerator",
      "load_balancer",
      "ordered_placement_strategy",
      "placement_constraints",
      "proxy_configuration",
      "scale",
      "security_group_rules",
      "service_connect_configuration",
      "service_registries",
      "task_definition_placement_constraints",
      "tasks_iam_role_statements",
      "timeouts",
      "triggers",
      "volume",
    ]
    only_empty = true
  }
}

rule "service-collections" {
  why    = "These inputs took a list or a map, and now take only one of the two."
  inside = ["", "services.*"]

  regroup "capacity_provider_strategy" {}

  regroup "load_balancer" {}

  regroup "ordered_placement_strategy" {}

  regroup "placement_constraints" {}

  regroup "task_definition_placement_constraints" {}

  regroup "volume" {}

  rewrite {
    takes = "iam_role_statements"

    write {
      iam_role_statements = (
        is_list(old.iam_role_statements) ? old.iam_role_statements :
        is_map(old.iam_role_statements) ? values(old.iam_role_statements) :
        [for statement in old.iam_role_statements : statement]
      )
    }
  }

  rewrite {
    takes = "tasks_iam_role_statements"

    write {
      tasks_iam_role_statements = (
        is_list(old.tasks_iam_role_statements) ? old.tasks_iam_role_statements :
        is_map(old.tasks_iam_role_statements) ? values(old.tasks_iam_role_statements) :
        [for statement in old.tasks_iam_role_statements : statement]
      )
    }
  }
}

rule "service-maybe-empty" {
  why    = "An empty value no longer leaves a setting out."
  inside = ["", "services.*"]

  rewrite {
    takes = "alarms"

    write {
      alarms = shows(old.alarms, []) ? (length(old.alarms) > 0 ? old.alarms : null) : old.alarms
    }
  }

  rewrite {
    takes = "capacity_provider_strategy"

    write {
      capacity_provider_strategy = (
        shows(old.capacity_provider_strategy, []) ? (length(old.capacity_provider_strategy) > 0 ? old.capacity_provider_strategy : null) :
        old.capacity_provider_strategy
      )
    }
  }

  rewrite {
    takes = "deployment_circuit_breaker"

    write {
      deployment_circuit_breaker = (
        shows(old.deployment_circuit_breaker, []) ? (length(old.deployment_circuit_breaker) > 0 ? old.deployment_circuit_breaker : null) :
        old.deployment_circuit_breaker
      )
    }
  }

  rewrite {
    takes = "ephemeral_storage"

    write {
      ephemeral_storage = (
        shows(old.ephemeral_storage, []) ? (length(old.ephemeral_storage) > 0 ? old.ephemeral_storage : null) :
        old.ephemeral_storage
      )
    }
  }

  rewrite {
    takes = "load_balancer"

    write {
      load_balancer = (
        shows(old.load_balancer, []) ? (length(old.load_balancer) > 0 ? old.load_balancer : null) :
        old.load_balancer
      )
    }
  }

  rewrite {
    takes = "service_connect_configuration"

    write {
      service_connect_configuration = (
        shows(old.service_connect_configuration, []) ? (length(old.service_connect_configuration) > 0 ? old.service_connect_configuration : null) :
        old.service_connect_configuration
      )
    }
  }

  rewrite {
    takes = "service_registries"

    write {
      service_registries = (
        shows(old.service_registries, []) ? (length(old.service_registries) > 0 ? old.service_registries : null) :
        old.service_registries
      )
    }
  }

  rewrite {
    takes = "tasks_iam_role_statements"

    write {
      tasks_iam_role_statements = (
        shows(old.tasks_iam_role_statements, []) ? (length(old.tasks_iam_role_statements) > 0 ? old.tasks_iam_role_statements : null) :
        old.tasks_iam_role_statements
      )
    }
  }
}

rule "security-group-rules" {
  why     = "`security_group_rules` is now two inputs, and its rules are resources of other types."
  inside  = ["", "services.*"]
  effect  = "changes_access"
  differs = ["aws_security_group_rule.this", "module.service.aws_security_group_rule.this"]

  advise {
    set         = "security_group_rules"
    when        = !(is_literal(old.create_security_group) && !old.create_security_group)
    stays_valid = true
    remedy      = <<-EOT
      Each `aws_security_group_rule.this` would be destroyed while its successor is created, which can fail as a
      duplicate and leave the port closed. Add a `removed` block for it with `destroy = false`, and import each rule
      by its `sgr-` id into `aws_vpc_security_group_ingress_rule.this` or `aws_vpc_security_group_egress_rule.this`,
      under the same key.
    EOT
  }

  regroup "security_group_rules" {
    is_map    = true
    to        = old.type == "ingress" ? "security_group_ingress_rules" : "security_group_egress_rules"
    otherwise = "Split it into `security_group_ingress_rules` and `security_group_egress_rules`."
  }
}

rule "security-group-rule-type" {
  why = "The input that a rule is in now gives its direction."
  inside = [
    "security_group_ingress_rules.*",
    "security_group_egress_rules.*",
    "services.*.security_group_ingress_rules.*",
    "services.*.security_group_egress_rules.*",
  ]

  remove {
    arguments = "type"
    reason    = "its input says the same"
  }
}

rule "track-latest" {
  why     = "`track_latest` only says which revision Terraform reads. It is no part of the task definition."
  differs = ["aws_ecs_task_definition.this.track_latest", "module.service.aws_ecs_task_definition.this.track_latest"]
}
