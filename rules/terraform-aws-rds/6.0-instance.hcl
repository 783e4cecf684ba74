module = "terraform-aws-modules/rds/aws//{,modules/db_instance}"
name   = "terraform-aws-rds"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/docs/UPGRADE-6.0.md"

needed_from "5.0.0" {
  provider = "hashicorp/aws"
  why      = "Its output `db_instance_id` turns from the database's identifier into its resource id."
}

rule "managed-password" {
  effect = "changes_access"
  why    = "RDS now manages the password by default. It would set a new one, and rotate it."

  # A replica has no password of its own, and would get the call's if this were false.
  pin "manage_master_user_password" {
    value = (
      !written(old.password) && is_literal(old.create_random_password) && !old.create_random_password
      ? false
      : old.replicate_source_db != null
    )
    when = !is_literal(old.replicate_source_db != null) || old.replicate_source_db == null
  }
}

rule "identifier-output" {
  effect = "none"
  why    = "`db_instance_id` is now `db_instance_identifier`."
  risk   = "If you ran the old release on aws 5, it gave the resource id. For that, read `db_instance_resource_id`."

  redirect "db_instance_id" { to = new.db_instance_identifier }
}
