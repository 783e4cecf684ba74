module = "terraform-aws-modules/ecs/aws//{,modules/cluster}"
name   = "terraform-aws-ecs"
since  = "7.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/docs/UPGRADE-7.0.md"

rule "cluster-default-names" {
  why    = "The default names of roles and security groups have a suffix now, which would replace them."
  effect = "replaces"

  pin "disable_v7_default_name_description" {
    value = true
    when = (
      written(old.services) ||
      (written(old.create_task_exec_iam_role) && !(is_literal(old.create_task_exec_iam_role) && !old.create_task_exec_iam_role))
    )
  }
}

rule "attached-providers" {
  why    = "The module no longer attaches the providers that the default strategy names."
  effect = "disrupts"

  pin "cluster_capacity_providers" {
    value = [for name, strategy in old.default_capacity_provider_strategy : lookup(strategy, "name", name)]
    when = (
      written(old.default_capacity_provider_strategy) &&
      (!written(old.autoscaling_capacity_providers) || old.default_capacity_provider_strategy.FARGATE != null || old.default_capacity_provider_strategy.FARGATE_SPOT != null)
    )
  }
}

rule "provider-nesting" {
  why    = "An Auto Scaling provider's settings now lie in `auto_scaling_group_provider`."
  inside = "autoscaling_capacity_providers.*"

  rewrite {
    takes = [
      "auto_scaling_group_arn",
      "managed_draining",
      "managed_scaling",
      "managed_termination_protection",
    ]

    write {
      auto_scaling_group_provider {
        _copy = ["auto_scaling_group_arn", "managed_draining", "managed_scaling", "managed_termination_protection"]
      }
    }
  }
}

rule "capacity-providers" {
  why = "`autoscaling_capacity_providers` is now `capacity_providers`."

  rename "autoscaling_capacity_providers" {
    to = "capacity_providers"
  }

  redirect "autoscaling_capacity_providers" {
    to = new.capacity_providers
  }
}
