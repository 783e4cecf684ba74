module   = "terraform-aws-modules/iam/aws//modules/iam-assumable-role{,-with-oidc,-with-saml}"
name     = "terraform-aws-iam"
since    = "6.0.0"
guide    = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"
moves_to = "modules/iam-role"

rule "create-by-default" {
  why    = "The module now creates the role by default."
  effect = "changes_access"

  pin "create" {
    value = false
    when  = !written(old.create_role)
  }
}

rule "inline-conditions" {
  why    = "A statement's `conditions` are now `condition`. The old name is ignored, which would widen the policy."
  inside = "inline_policy_statements.*"

  rename "conditions" { to = "condition" }
}

rule "inline-policy" {
  effect = "replaces"
  why    = "`inline_policy_statements` is now the map `inline_policy_permissions`, and needs `create_inline_policy`."
  risk   = "The inline policy gets the role's name, so it is replaced. The role lacks it for a moment."

  remove {
    arguments  = "inline_policy_statements"
    only_empty = true
  }

  pin "create_inline_policy" {
    value = length(old.inline_policy_statements) > 0
  }

  regroup "inline_policy_statements" {
    to = "inline_policy_permissions"
  }
}
