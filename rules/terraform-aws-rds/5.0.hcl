module = "terraform-aws-modules/rds/aws//{,modules/db_instance}"
name   = "terraform-aws-rds"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/CHANGELOG.md"

rule "iops" {
  since   = "5.2.2"
  why     = "`iops` defaults to null in place of 0. Both leave it to RDS."
  differs = "var.iops"
}
