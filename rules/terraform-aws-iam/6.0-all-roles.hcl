module = "terraform-aws-modules/iam/aws//modules/iam-{assumable-role,assumable-role-with-oidc,assumable-role-with-saml,role-for-service-accounts-eks}"
name   = "terraform-aws-iam"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"

rule "role-name" {
  why    = "`name` is now a prefix by default, to which the module adds a `-`. Another name replaces the role."
  effect = "replaces"

  pin "use_name_prefix" {
    value = false
    when  = !written(old.role_name_prefix)
  }

  rewrite {
    takes     = "role_name_prefix"
    only_if   = trimsuffix(old.role_name_prefix, "-") != old.role_name_prefix
    otherwise = "If the prefix ends in `-`, give it as `name`, without that. Otherwise set `name` to the full name in the state, and `use_name_prefix = false`."

    write {
      name = trimsuffix(old.role_name_prefix, "-")
    }
  }

  rename "role_name" { to = "name" }
}

rule "role-inputs" {
  why = "The inputs and outputs for the role lost the word `role`."

  rename "create_role" { to = "create" }
  rename "role_path" { to = "path" }
  rename "role_description" { to = "description" }
  rename "role_permissions_boundary_arn" { to = "permissions_boundary" }

  redirect "iam_role_arn" { to = new.arn }
  redirect "iam_role_name" { to = new.name }
  redirect "iam_role_unique_id" { to = new.unique_id }

  remove {
    arguments = "force_detach_policies"
    reason    = "it is now always on, and counts only when the role is destroyed"
  }

  # The provider's default duration is the same as the module's old one.
  differs = ["var.max_session_duration", "aws_iam_role.this.force_detach_policies"]
}

rule "self-assume" {
  why = "The module no longer lets a role assume itself."

  remove {
    arguments = "allow_self_assume_role"
    values    = [false]
    reason    = "it was off"
    otherwise = "If the role must assume itself, add a statement for that to `trust_policy_permissions`, where the module has that input. Then delete this."
  }
}
