module = "terraform-aws-modules/rds/aws//modules/{db_subnet_group,db_parameter_group,db_option_group}"
name   = "terraform-aws-rds"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/docs/UPGRADE-4.0.md"

rule "group-defaults" {
  why     = "An empty description and none both give the module's own. The timeout was the provider's default."
  differs = ["var.{description,option_group_description,timeouts}", "aws_db_option_group.this.timeouts"]
}
