# The objects inside the inputs of a service, whether that is a call or an entry of `services`. They are rewritten
# before `6.0-service.hcl` moves them.
module = "terraform-aws-modules/ecs/aws//{,modules/cluster,modules/container-definition,modules/service}"
name   = "terraform-aws-ecs"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/docs/UPGRADE-6.0.md"

rule "container-ignored-keys" {
  why = "A key in camelCase had no effect, and now has one."
  inside = [
    "container_definitions.*",
    "services.*.container_definitions.*",
    "container_definition_defaults",
    "services.*.container_definition_defaults",
  ]
  effect    = "disrupts"
  otherwise = <<-EOT
    Where it comes from, put the keys in camelCase. To keep how it runs, set `restartPolicy = { enabled = false }`,
    `versionConsistency = "enabled"` and its `user`, which was root by default.
  EOT

  advise {
    set = [
      "dependsOn",
      "disableNetworking",
      "dnsSearchDomains",
      "dnsServers",
      "dockerLabels",
      "dockerSecurityOptions",
      "environmentFiles",
      "extraHosts",
      "firelensConfiguration",
      "healthCheck",
      "linuxParameters",
      "logConfiguration",
      "memoryReservation",
      "mountPoints",
      "portMappings",
      "pseudoTerminal",
      "readonlyRootFilesystem",
      "repositoryCredentials",
      "resourceRequirements",
      "startTimeout",
      "stopTimeout",
      "systemControls",
      "volumesFrom",
      "workingDirectory",
      "restartPolicy",
      "versionConsistency",
    ]
    stays_valid = true
    remedy      = "Delete it, unless it should take effect now."
  }
}

rule "container-keys" {
  why = <<-EOT
    A container's settings are now in camelCase, as in the ECS API. The old keys are ignored, with no error.
  EOT
  # Of the calls, only one to `container-definition` has inputs of these names.
  inside = [
    "",
    "container_definitions.*",
    "services.*.container_definitions.*",
    "container_definition_defaults",
    "services.*.container_definition_defaults",
  ]
  otherwise = <<-EOT
    Where it comes from, put the keys in camelCase. To keep how it runs, set `restartPolicy = { enabled = false }`,
    `versionConsistency = "enabled"` and its `user`, which was root by default.
  EOT

  remove {
    arguments  = ["command", "entrypoint", "firelens_configuration", "health_check", "repository_credentials"]
    only_empty = true
  }

  rename "dependencies" {
    to = "dependsOn"
  }

  rename "disable_networking" {
    to = "disableNetworking"
  }

  rename "dns_search_domains" {
    to = "dnsSearchDomains"
  }

  rename "dns_servers" {
    to = "dnsServers"
  }

  rename "docker_labels" {
    to = "dockerLabels"
  }

  rename "docker_security_options" {
    to = "dockerSecurityOptions"
  }

  rename "environment_files" {
    to = "environmentFiles"
  }

  rename "extra_hosts" {
    to = "extraHosts"
  }

  rename "firelens_configuration" {
    to = "firelensConfiguration"
  }

  rename "health_check" {
    to = "healthCheck"
  }

  rename "linux_parameters" {
    to = "linuxParameters"
  }

  rename "log_configuration" {
    to = "logConfiguration"
  }

  rename "memory_reservation" {
    to = "memoryReservation"
  }

  rename "mount_points" {
    to = "mountPoints"
  }

  rename "port_mappings" {
    to = "portMappings"
  }

  rename "pseudo_terminal" {
    to = "pseudoTerminal"
  }

  rename "readonly_root_filesystem" {
    to = "readonlyRootFilesystem"
  }

  rename "repository_credentials" {
    to = "repositoryCredentials"
  }

  rename "resource_requirements" {
    to = "resourceRequirements"
  }

  rename "start_timeout" {
    to = "startTimeout"
  }

  rename "stop_timeout" {
    to = "stopTimeout"
  }

  rename "system_controls" {
    to = "systemControls"
  }

  rename "volumes_from" {
    to = "volumesFrom"
  }

  rename "working_directory" {
    to = "workingDirectory"
  }
}

rule "container-defaults" {
  why    = "`container_definition_defaults` is gone."
  inside = ["", "services.*"]

  spread "container_definition_defaults" {
    into = "container_definitions"
  }
}

rule "container-restarts" {
  why       = <<-EOT
    By default, ECS now restarts a container that exits, and no longer holds a deployment to one image digest.
  EOT
  inside    = ["container_definitions.*", "services.*.container_definitions.*"]
  effect    = "disrupts"
  otherwise = <<-EOT
    Where it comes from, put the keys in camelCase. To keep how it runs, set `restartPolicy = { enabled = false }`,
    `versionConsistency = "enabled"` and its `user`, which was root by default.
  EOT

  pin "restartPolicy" {
    value = { enabled = false }
  }

  pin "versionConsistency" {
    value = "enabled"
  }
}

rule "container-user" {
  why       = "A container without a `user` ran as root, and now runs as its image's user."
  inside    = ["container_definitions.*", "services.*.container_definitions.*"]
  effect    = "disrupts"
  otherwise = <<-EOT
    Where it comes from, put the keys in camelCase. To keep how it runs, set `restartPolicy = { enabled = false }`,
    `versionConsistency = "enabled"` and its `user`, which was root by default.
  EOT

  pin "user" {
    value      = "0"
    introduced = "5.2.1"
  }

  remove {
    arguments = "user"
    only_if   = !written(old.user)
    reason    = "leaving it out now means the same"
  }
}

rule "container-log-driver" {
  why       = <<-EOT
    `create_cloudwatch_log_group` now decides whether a container gets the `awslogs` driver, in place of
    `enable_cloudwatch_logging`.
  EOT
  inside    = ["container_definitions.*", "services.*.container_definitions.*"]
  effect    = "disrupts"
  otherwise = <<-EOT
    Where it comes from, put the keys in camelCase. To keep how it runs, set `restartPolicy = { enabled = false }`,
    `versionConsistency = "enabled"` and its `user`, which was root by default.
  EOT

  pin "create_cloudwatch_log_group" {
    value = old.enable_cloudwatch_logging
    when = (
      written(old.enable_cloudwatch_logging) &&
      !(is_literal(old.enable_cloudwatch_logging) && old.enable_cloudwatch_logging)
    )
  }

  advise {
    set = "create_cloudwatch_log_group"
    when = (
      (is_literal(old.create_cloudwatch_log_group) && !old.create_cloudwatch_log_group) &&
      !(is_literal(old.enable_cloudwatch_logging) && !old.enable_cloudwatch_logging) &&
      old.logConfiguration.logDriver == null
    )
    stays_valid = true
    remedy      = "Give `logConfiguration` its `logDriver` and all its `options`."
  }
}

rule "container-log-retention" {
  why    = "A null retention now takes the default."
  inside = ["container_definitions.*", "services.*.container_definitions.*"]
  effect = "loses_data"

  advise {
    set         = "cloudwatch_log_group_retention_in_days"
    when        = shows(old.cloudwatch_log_group_retention_in_days, null)
    stays_valid = true
    remedy      = "Null kept the logs for ever, and now means 14 days. Write 0."
  }
}

rule "container-exec" {
  why    = "Only the service's `enable_execute_command` counts now."
  inside = ["container_definitions.*", "services.*.container_definitions.*"]

  rewrite {
    takes     = "enable_execute_command"
    only_if   = !written(old.linuxParameters)
    otherwise = "It only set `initProcessEnabled`. Put that in `linuxParameters`."

    write {
      linuxParameters = { initProcessEnabled = old.enable_execute_command }
    }
  }
}

rule "statement-conditions" {
  why = "A statement's `conditions` are now its `condition`. The old key is ignored, which would grant more."
  inside = [
    "iam_role_statements.*",
    "task_exec_iam_statements.*",
    "tasks_iam_role_statements.*",
    "services.*.iam_role_statements.*",
    "services.*.task_exec_iam_statements.*",
    "services.*.tasks_iam_role_statements.*",
  ]
  otherwise = "Where it comes from, rename `conditions` to `condition`. Otherwise the statement loses its conditions."

  rename "conditions" {
    to = "condition"
  }
}

rule "service-connect" {
  why    = "Service Connect now takes a list of services."
  inside = ["service_connect_configuration", "services.*.service_connect_configuration"]

  rename "service" {
    to    = "service"
    value = [old]
  }
}

rule "security-group-rule-keys" {
  why    = "A security group rule now has the arguments of `aws_vpc_security_group_ingress_rule`."
  inside = ["security_group_rules.*", "services.*.security_group_rules.*"]

  rewrite {
    takes  = ["protocol", "from_port", "to_port"]
    drops  = ["from_port", "to_port"]
    reason = "a rule for all protocols has no ports"
    when   = contains(["-1", "all"], lower(tostring(old.protocol)))

    write {
      ip_protocol = "-1"
    }
  }

  rename "protocol" {
    to = "ip_protocol"
  }

  remove {
    arguments  = ["cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids"]
    only_empty = true
  }

  remove {
    arguments = "self"
    values    = [false]
    reason    = "it was off"
    otherwise = "Set `referenced_security_group_id` to this call's output `security_group_id`."
  }

  rename "source_security_group_id" {
    to = "referenced_security_group_id"
  }

  rewrite {
    takes     = "cidr_blocks"
    only_if   = length(old.cidr_blocks) == 1 && !written(old.referenced_security_group_id)
    otherwise = "A rule now has one source. Write one rule for each range, prefix list or group."

    write {
      cidr_ipv4 = one(old.cidr_blocks)
    }
  }

  rewrite {
    takes     = "ipv6_cidr_blocks"
    only_if   = length(old.ipv6_cidr_blocks) == 1 && !written(old.cidr_ipv4) && !written(old.cidr_blocks)
    otherwise = "A rule now has one source. Write one rule for each range, prefix list or group."

    write {
      cidr_ipv6 = one(old.ipv6_cidr_blocks)
    }
  }

  rewrite {
    takes = "prefix_list_ids"
    only_if = (
      length(old.prefix_list_ids) == 1 &&
      !written(old.cidr_ipv4) &&
      !written(old.cidr_ipv6) &&
      !written(old.referenced_security_group_id)
    )
    otherwise = "A rule now has one source. Write one rule for each range, prefix list or group."

    write {
      prefix_list_id = one(old.prefix_list_ids)
    }
  }
}
