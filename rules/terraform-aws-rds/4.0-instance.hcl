module = "terraform-aws-modules/rds/aws//{,modules/db_instance}"
name   = "terraform-aws-rds"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/docs/UPGRADE-4.0.md"

rule "db-name" {
  why = "`name` is now `db_name`."

  rename "name" { to = "db_name" }
}

rule "encryption" {
  effect = "replaces"
  why    = "`storage_encrypted` is now true by default, and a change of it replaces the database."

  pin "storage_encrypted" { value = false }
}

rule "final-snapshot" {
  why = "The final snapshot's name is now always a prefix, the database's identifier and a random suffix."

  remove {
    arguments = "final_snapshot_identifier"
    only_if = (
      !written(old.final_snapshot_identifier)
      || (is_literal(old.skip_final_snapshot) && old.skip_final_snapshot)
    )
    reason = "it named no snapshot"
  }

  rewrite {
    takes = ["final_snapshot_identifier", "final_snapshot_identifier_prefix"]

    write {
      final_snapshot_identifier_prefix = coalesce(old.final_snapshot_identifier, old.final_snapshot_identifier_prefix, "final")
    }
  }
}

rule "empty-defaults" {
  why = <<-EOT
    These inputs default to null or `{}` now. The timeouts that the module used to set are the provider's own,
    or shorter.
  EOT
  differs = [
    "var.{timeouts,option_group_timeouts,engine,major_engine_version,family,password}",
    "var.{db_subnet_group,parameter_group,option_group}_description",
    "{,module.db_instance.}aws_db_instance.this.timeouts",
    "module.db_option_group.aws_db_option_group.this.timeouts",
  ]
}

rule "monitoring-role-tag" {
  why     = "A `Name` among your tags now overrules the one that the module gives the role for enhanced monitoring."
  differs = "{,module.db_instance.}aws_iam_role.enhanced_monitoring.*.Name"
}
