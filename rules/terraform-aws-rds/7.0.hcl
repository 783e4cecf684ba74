module = "terraform-aws-modules/rds/aws//{,modules/db_instance}"
name   = "terraform-aws-rds"
since  = "7.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/docs/UPGRADE-7.0.md"

rule "write-only-password" {
  effect = "changes_in_place"
  why    = "`password` is now the write-only `password_wo`, which is not kept in the state."
  risk   = <<-EOT
    The next apply sets the same password once more. After that, a new value takes effect only if you also raise
    `password_wo_version`.
  EOT

  # A plan does not show a write-only value.
  differs = "{,module.db_instance.}aws_db_instance.this.password{,_wo_version}"

  remove {
    arguments = "password"
    only_if   = !written(old.password)
    reason    = "it was null"
  }

  rewrite {
    takes = "password"

    write {
      password_wo         = old.password
      password_wo_version = shows(old.password, null) ? (old.password == null ? null : 1) : 1
    }
  }
}

rule "blue-green" {
  effect = "disrupts"
  why    = "`blue_green_update` is now off only if it is null. An empty map would switch backups on."

  remove {
    arguments  = "blue_green_update"
    only_empty = true
  }

  advise {
    set         = "blue_green_update"
    when        = shows(old.blue_green_update, [])
    stays_valid = true
    remedy      = "Pass null in place of `{}`."
  }
}
