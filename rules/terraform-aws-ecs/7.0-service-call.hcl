module = "terraform-aws-modules/ecs/aws//modules/service"
name   = "terraform-aws-ecs"
since  = "7.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/docs/UPGRADE-7.0.md"

rule "service-default-names" {
  why     = "The default names of roles and security groups have a suffix now, which would replace them."
  effect  = "replaces"
  differs = "var.name"

  pin "disable_v7_default_name_description" {
    value = true
  }
}
