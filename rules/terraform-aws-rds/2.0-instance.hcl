module = "terraform-aws-modules/rds/aws//{,modules/db_instance}"
name   = "terraform-aws-rds"
since  = "2.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/CHANGELOG.md"

rule "unset-by-null" {
  since = "2.30.0"
  why   = "These inputs default to null now. A database that exists keeps the value that it has."
  differs = [
    "var.{storage_type,ca_cert_identifier,kms_key_id,license_model,timezone,character_set_name}",
    "var.{replicate_source_db,snapshot_identifier,name,availability_zone,monitoring_role_arn}",
    "var.{db_subnet_group,parameter_group,option_group}_name",
  ]
}
