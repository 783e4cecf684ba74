module = "terraform-aws-modules/rds-aurora/aws"
name   = "terraform-aws-rds-aurora"
since  = "7.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds-aurora/blob/master/CHANGELOG.md"

rule "same-defaults-7" {
  since   = "7.6.2"
  why     = <<-EOT
    The module now spells out the provider's defaults, and makes a snapshot's random suffix only where it needs
    one.
  EOT
  differs = ["var.{engine_mode,skip_final_snapshot,s3_import}", "random_id.snapshot_identifier"]
}
