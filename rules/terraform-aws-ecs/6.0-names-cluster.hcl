module = "terraform-aws-modules/ecs/aws//modules/cluster"
name   = "terraform-aws-ecs"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/docs/UPGRADE-6.0.md"

rule "cluster-prefix" {
  why = "The inputs lost their `cluster_`."

  rename "cluster_name" {
    to = "name"
  }

  rename "cluster_configuration" {
    to = "configuration"
  }

  rename "cluster_settings" {
    to = "setting"
  }

  rename "cluster_service_connect_defaults" {
    to = "service_connect_defaults"
  }
}
