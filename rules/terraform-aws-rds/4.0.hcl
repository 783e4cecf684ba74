module = "terraform-aws-modules/rds/aws"
name   = "terraform-aws-rds"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/docs/UPGRADE-4.0.md"

rule "random-password-default" {
  effect = "changes_access"
  why    = <<-EOT
    `create_random_password` is now true by default, and a random password is longer. Either would give the
    database a new password.
  EOT

  pin "random_password_length" {
    value = 10
    when = (
      written(old.create_random_password)
      && (!is_literal(old.create_random_password) || old.create_random_password)
    )
  }

  pin "create_random_password" { value = false }
}

rule "subnet-group" {
  effect = "disrupts"
  why    = "The module now makes a subnet group only if it is asked to, and the database then always uses that group."

  advise {
    set = "db_subnet_group_name"
    when = (
      old.db_subnet_group_name != null
      && old.create_db_subnet_group
      && coalesce(old.db_subnet_group_use_name_prefix, true)
    )
    stays_valid = true
    remedy      = <<-EOT
      The database is in the group of this name, and would move to the module's. Set `create_db_subnet_group =
      false`, which destroys the unused group.
    EOT
  }

  # With a name and a prefix, the database never used the module's group.
  pin "create_db_subnet_group" {
    value = (
      written(old.db_subnet_group_name) && !shows(old.db_subnet_group_name, null)
      ? !coalesce(old.db_subnet_group_use_name_prefix, true)
      : old.db_subnet_group_name == null || !coalesce(old.db_subnet_group_use_name_prefix, true)
    )
  }
}

rule "name-tag" {
  effect = "changes_in_place"
  why    = "The module no longer gives the database a `Name` tag."

  rewrite {
    takes = "db_instance_tags"

    write {
      db_instance_tags = (
        written(old.identifier) && !shows(old.db_instance_tags, [], null)
        ? merge(old.db_instance_tags, { Name = old.identifier })
        : old.db_instance_tags
      )
    }
  }

  pin "db_instance_tags" { value = { Name = old.identifier } }
}

rule "sql-server" {
  why     = "One resource now serves SQL Server and the other engines."
  differs = "module.db_instance.aws_db_instance.this_mssql"

  moved {
    from      = "module.db_instance.aws_db_instance.this_mssql"
    to        = "module.db_instance.aws_db_instance.this"
    when      = contains(["sqlserver-ee", "sqlserver-ex", "sqlserver-se", "sqlserver-web"], old.engine)
    otherwise = <<-EOT
      For SQL Server, move `module.db_instance.aws_db_instance.this_mssql` to `this` in each instance of the
      call. Otherwise the database is destroyed.
    EOT
  }
}

rule "cross-region-replica" {
  since = "4.1.0"
  why   = "A replica now gets its subnet group without `cross_region_replica`."

  remove {
    arguments = "cross_region_replica"
    reason    = "the subnet group is now always passed on"
  }
}

rule "master-password-output" {
  since = "4.1.2"
  why   = "`db_master_password` is gone. `db_instance_password` has the same value."

  redirect "db_master_password" { to = new.db_instance_password }
}

rule "snapshot-password" {
  since  = "4.1.2"
  effect = "changes_access"
  why    = "A database that was restored from a snapshot now gets the call's password, or a random one."

  advise {
    set = "snapshot_identifier"
    when = (
      old.snapshot_identifier != null
      && (coalesce(old.create_random_password, true) || old.password != null)
    )
    introduced  = "4.0.0"
    stays_valid = true
    remedy      = "To keep the snapshot's password, set `create_random_password = false`, and leave `password` out."
  }
}
