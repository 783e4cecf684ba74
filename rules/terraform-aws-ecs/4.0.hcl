module = "terraform-aws-modules/ecs/aws"
name   = "terraform-aws-ecs"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/docs/UPGRADE-4.0.md"

rule "cluster-names" {
  why = "Two inputs and the outputs have new names."

  rename "create_ecs" {
    to = "create"
  }

  rename "name" {
    to = "cluster_name"
  }

  redirect "ecs_cluster_arn" {
    to = new.cluster_arn
  }

  redirect "ecs_cluster_id" {
    to = new.cluster_id
  }

  redirect "ecs_cluster_name" {
    to = new.cluster_name
  }
}

rule "container-insights" {
  why    = "`container_insights` is now one of the `cluster_settings`, and is on by default."
  effect = "disrupts"

  rewrite {
    takes = "container_insights"

    write {
      cluster_settings {
        name  = "containerInsights"
        value = old.container_insights ? "enabled" : "disabled"
      }
    }
  }

  pin "cluster_settings" {
    value = { name = "containerInsights", value = "disabled" }
  }
}

rule "fargate-capacity-providers" {
  effect = "disrupts"
  why    = "The capacity providers and their default strategy are now one map."

  remove {
    arguments  = ["capacity_providers", "default_capacity_provider_strategy"]
    only_empty = true
  }

  pin "default_capacity_provider_use_fargate" {
    value = false
    when  = written(old.capacity_providers) && !written(old.default_capacity_provider_strategy)
  }

  remove {
    arguments = "capacity_providers"
    only_if   = length(old.capacity_providers) == length(old.default_capacity_provider_strategy)
    reason    = "the strategy names the same providers"
  }

  regroup "default_capacity_provider_strategy" {
    to        = "fargate_capacity_providers"
    key       = old.capacity_provider
    value     = { default_capacity_provider_strategy = item }
    otherwise = <<-EOT
      Give `fargate_capacity_providers` an entry for each provider, with its `default_capacity_provider_strategy`.
    EOT
  }

  regroup "capacity_providers" {
    to        = "fargate_capacity_providers"
    key       = item
    value     = {}
    otherwise = "Add the providers that the strategy lacks to `fargate_capacity_providers`, with a weight of 0."
  }
}

rule "strategy-provider" {
  why    = "The key of an entry now names the capacity provider."
  inside = "fargate_capacity_providers.*.default_capacity_provider_strategy"

  remove {
    arguments = "capacity_provider"
    reason    = "the key says the same"
  }
}
