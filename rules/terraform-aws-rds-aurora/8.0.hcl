module = "terraform-aws-modules/rds-aurora/aws"
name   = "terraform-aws-rds-aurora"
since  = "8.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds-aurora/blob/master/docs/UPGRADE-8.0.md"

rule "random-password" {
  why = <<-EOT
    The module no longer makes a random password. The one that exists moves out of the module, so that the
    cluster keeps it.
  EOT

  move_out "random_password.master_password[0]" {
    when      = coalesce(old.create_random_password, true) && coalesce(old.create_cluster, true)
    input     = "master_password"
    output    = "result"
    otherwise = <<-EOT
      Add a `random_password` with the same `length` and `special = false`, move the module's
      `random_password.master_password[0]` to it, and pass its `result` as `master_password`. Otherwise the
      password is lost.
    EOT

    write {
      length  = coalesce(old.random_password_length, 10)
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
    otherwise = "Delete it once the call passes the password that the cluster has."
  }
}

rule "defaults-8" {
  effect = "replaces"
  why    = "By default, RDS now manages the password, the user has no name, and the module makes no subnet group."

  pin "create_db_subnet_group" { value = true }
  pin "manage_master_user_password" { value = false }
  pin "master_username" { value = "root" }
}

rule "create" {
  why = "`create_cluster` is now `create`."

  rename "create_cluster" { to = "create" }
}

rule "final-snapshot" {
  why     = <<-EOT
    The module no longer makes up a name for the final snapshot. Without one, the cluster could not be
    destroyed.
  EOT
  differs = "random_id.snapshot_identifier"

  fill "final_snapshot_identifier" {
    value = "${coalesce(old.final_snapshot_identifier_prefix, "final")}-${old.name}"
    when  = written(old.name) && !(is_literal(old.skip_final_snapshot) && old.skip_final_snapshot)
  }

  remove {
    arguments = "final_snapshot_identifier_prefix"
    reason    = "`final_snapshot_identifier` names the snapshot"
  }
}

rule "ingress" {
  why = "The security group's rules are now the entries of `security_group_rules`."

  remove {
    arguments  = ["allowed_cidr_blocks", "allowed_security_groups"]
    only_empty = true
  }

  moved {
    from = "aws_security_group_rule.cidr_ingress[0]"
    to   = "aws_security_group_rule.this[\"allowed_cidr_blocks\"]"
    when = (
      is_literal(coalesce(length(old.allowed_security_groups), 0))
      && coalesce(length(old.allowed_security_groups), 0) <= 4
      && !shows(old.allowed_cidr_blocks, [])
      && written(old.allowed_cidr_blocks)
    )
  }

  moved {
    from = "aws_security_group_rule.default_ingress[0]"
    to   = "aws_security_group_rule.this[\"allowed_security_group_1\"]"
    when = (
      is_literal(coalesce(length(old.allowed_security_groups), 0))
      && coalesce(length(old.allowed_security_groups), 0) <= 4
      && !shows(old.allowed_cidr_blocks, [])
      && length(old.allowed_security_groups) > 0
    )
  }

  moved {
    from = "aws_security_group_rule.default_ingress[1]"
    to   = "aws_security_group_rule.this[\"allowed_security_group_2\"]"
    when = (
      is_literal(coalesce(length(old.allowed_security_groups), 0))
      && coalesce(length(old.allowed_security_groups), 0) <= 4
      && !shows(old.allowed_cidr_blocks, [])
      && length(old.allowed_security_groups) > 1
    )
  }

  moved {
    from = "aws_security_group_rule.default_ingress[2]"
    to   = "aws_security_group_rule.this[\"allowed_security_group_3\"]"
    when = (
      is_literal(coalesce(length(old.allowed_security_groups), 0))
      && coalesce(length(old.allowed_security_groups), 0) <= 4
      && !shows(old.allowed_cidr_blocks, [])
      && length(old.allowed_security_groups) > 2
    )
  }

  moved {
    from = "aws_security_group_rule.default_ingress[3]"
    to   = "aws_security_group_rule.this[\"allowed_security_group_4\"]"
    when = (
      is_literal(coalesce(length(old.allowed_security_groups), 0))
      && coalesce(length(old.allowed_security_groups), 0) <= 4
      && !shows(old.allowed_cidr_blocks, [])
      && length(old.allowed_security_groups) > 3
    )
  }

  rewrite {
    takes = ["allowed_cidr_blocks", "allowed_security_groups"]
    only_if = (
      is_literal(coalesce(length(old.allowed_security_groups), 0))
      && coalesce(length(old.allowed_security_groups), 0) <= 4
      && !shows(old.allowed_cidr_blocks, [])
    )
    otherwise = <<-EOT
      Write an entry of `security_group_rules` for the CIDR blocks and for each security group. Move
      `aws_security_group_rule.cidr_ingress[0]` and each `default_ingress` to its key of
      `aws_security_group_rule.this`. Otherwise those rules are destroyed.
    EOT

    write {
      security_group_rules {
        allowed_cidr_blocks {
          _when       = written(old.allowed_cidr_blocks)
          description = "From allowed CIDRs"
          cidr_blocks = old.allowed_cidr_blocks
        }

        allowed_security_group_1 {
          _when                    = length(old.allowed_security_groups) > 0
          description              = "From allowed SGs"
          source_security_group_id = old.allowed_security_groups[0]
        }

        allowed_security_group_2 {
          _when                    = length(old.allowed_security_groups) > 1
          description              = "From allowed SGs"
          source_security_group_id = old.allowed_security_groups[1]
        }

        allowed_security_group_3 {
          _when                    = length(old.allowed_security_groups) > 2
          description              = "From allowed SGs"
          source_security_group_id = old.allowed_security_groups[2]
        }

        allowed_security_group_4 {
          _when                    = length(old.allowed_security_groups) > 3
          description              = "From allowed SGs"
          source_security_group_id = old.allowed_security_groups[3]
        }
      }
    }
  }
}

rule "egress-entries" {
  effect = "changes_access"
  why    = "An entry of `security_group_rules` is for ingress, unless it has a `type`."
  inside = "security_group_egress_rules.*"

  pin "type" { value = "egress" }

  moved {
    from = "aws_security_group_rule.egress[\"${key}\"]"
    to   = "aws_security_group_rule.this[\"${key}\"]"
  }
}

rule "egress" {
  why = "Egress rules are now in `security_group_rules` too."

  rewrite {
    takes     = ["security_group_rules", "security_group_egress_rules"]
    only_if   = is_literal(length(old.security_group_egress_rules))
    otherwise = <<-EOT
      Add the entries to `security_group_rules`, each with `type = "egress"`, and move each
      `aws_security_group_rule.egress` to `this`.
    EOT

    write {
      security_group_rules = (
        written(old.security_group_rules)
        ? merge(old.security_group_rules, old.security_group_egress_rules)
        : old.security_group_egress_rules
      )
    }
  }
}
