module = "terraform-aws-modules/rds/aws//{,modules/db_instance,modules/db_subnet_group,modules/db_parameter_group,modules/db_option_group}"
name   = "terraform-aws-rds"
since  = "7.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/docs/UPGRADE-7.0.md"

rule "null-defaults" {
  why     = "These inputs default to null in place of an empty value, with the same meaning."
  differs = ["var.{timeouts,option_group_timeouts,parameters,options}"]
}
