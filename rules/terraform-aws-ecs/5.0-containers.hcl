module = "terraform-aws-modules/ecs/aws//{,modules/cluster,modules/container-definition,modules/service}"
name   = "terraform-aws-ecs"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/CHANGELOG.md"

rule "image-user" {
  why    = "A container without a `user` now runs as root, and no longer as its image's user."
  since  = "5.2.1"
  inside = ["container_definition_defaults", "services.*.container_definition_defaults"]
  effect = "changes_access"

  pin "user" {
    value = null
  }
}

rule "image-user-default" {
  why    = "A container without a `user` now runs as root, and no longer as its image's user."
  since  = "5.2.1"
  inside = ["", "services.*"]
  effect = "changes_access"

  pin "container_definition_defaults" {
    value = { user = null }
    when  = written(old.container_definitions)
  }
}
