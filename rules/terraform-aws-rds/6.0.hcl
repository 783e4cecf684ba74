module = "terraform-aws-modules/rds/aws"
name   = "terraform-aws-rds"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/docs/UPGRADE-6.0.md"

rule "random-password" {
  why = <<-EOT
    The module no longer makes a random password. The one that exists moves out of the module, so that the
    database keeps it.
  EOT

  move_out "random_password.master_password[0]" {
    when      = coalesce(old.create_random_password, true) && coalesce(old.create_db_instance, true)
    input     = "password"
    output    = "result"
    otherwise = <<-EOT
      Add a `random_password` with the same `length` and `special = false`, move the module's
      `random_password.master_password[0]` to it, and pass its `result` as `password`. Otherwise the password
      is lost.
    EOT

    write {
      length  = coalesce(old.random_password_length, 16)
      special = false
    }
  }

  remove {
    arguments = ["create_random_password", "random_password_length"]
    only_if = (
      is_literal(coalesce(old.create_random_password, true))
      && (!coalesce(old.create_random_password, true) || (!written(old.count) && !written(old.for_each)))
    )
    reason    = "the module makes no password now"
    otherwise = "Delete it once the call passes the password that the database has."
  }

  redirect "db_instance_password" { to_input = "password" }
}
