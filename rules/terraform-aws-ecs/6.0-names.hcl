module = "terraform-aws-modules/ecs/aws"
name   = "terraform-aws-ecs"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/docs/UPGRADE-6.0.md"

rule "cluster-setting" {
  why = "`cluster_settings` is now `cluster_setting`."

  rename "cluster_settings" {
    to = "cluster_setting"
  }
}
