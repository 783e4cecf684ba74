module = "terraform-aws-modules/ecs/aws//{,modules/cluster,modules/container-definition,modules/service}"
name   = "terraform-aws-ecs"
since  = "7.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/docs/UPGRADE-7.0.md"

rule "placement-order" {
  why    = "`ordered_placement_strategy` is now a list. The order of the keys decided before."
  inside = ["", "services.*"]

  rewrite {
    takes = "ordered_placement_strategy"

    write {
      ordered_placement_strategy = values(old.ordered_placement_strategy)
    }
  }
}

rule "infrastructure-role" {
  effect = "changes_in_place"
  why    = "A `deployment_configuration` now makes the module create an infrastructure role."
  inside = ["", "services.*"]

  pin "create_infrastructure_iam_role" {
    value = false
    when = (
      written(old.deployment_configuration) &&
      !written(old.volume_configuration) &&
      !written(old.vpc_lattice_configurations)
    )
  }
}

rule "strategy-weight" {
  why = "A capacity provider without a `weight` now has 1 in place of 0, and so gets tasks."
  inside = [
    "capacity_provider_strategy.*",
    "default_capacity_provider_strategy.*",
    "services.*.capacity_provider_strategy.*",
  ]
  effect = "disrupts"

  pin "weight" {
    value = 0
  }
}
