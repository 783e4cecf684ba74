# The defaults of a call to `container-definition`. Its keys are renamed before, in `6.0-containers.hcl`.
module = "terraform-aws-modules/ecs/aws//modules/container-definition"
name   = "terraform-aws-ecs"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/docs/UPGRADE-6.0.md"

rule "definition-restarts" {
  why    = <<-EOT
    By default, ECS now restarts a container that exits, and no longer holds a deployment to one image digest.
  EOT
  effect = "disrupts"

  pin "restartPolicy" {
    value = { enabled = false }
  }

  pin "versionConsistency" {
    value = "enabled"
  }
}

rule "definition-log-driver" {
  why    = <<-EOT
    `create_cloudwatch_log_group` now decides whether a container gets the `awslogs` driver, in place of
    `enable_cloudwatch_logging`.
  EOT
  effect = "disrupts"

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

rule "definition-log-group" {
  why    = <<-EOT
    The log group keeps its events for 14 days in place of 30, and has another name if there is no `service`.
  EOT
  effect = "loses_data"

  advise {
    set         = "cloudwatch_log_group_retention_in_days"
    when        = shows(old.cloudwatch_log_group_retention_in_days, null)
    stays_valid = true
    remedy      = "Null kept the logs for ever, and now means 14 days. Write 0."
  }

  pin "cloudwatch_log_group_retention_in_days" {
    value = 30
    when  = !(is_literal(old.create_cloudwatch_log_group) && !old.create_cloudwatch_log_group)
  }

  pin "service" {
    value = ""
    when = (
      !(is_literal(old.create_cloudwatch_log_group) && !old.create_cloudwatch_log_group) &&
      !written(old.cloudwatch_log_group_name)
    )
  }
}

rule "definition-environment" {
  why     = "`environment` defaults to null in place of an empty list, with the same meaning."
  differs = "var.environment"
}
