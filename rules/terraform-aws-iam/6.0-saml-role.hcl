module = "terraform-aws-modules/iam/aws//modules/iam-assumable-role-with-saml"
name   = "terraform-aws-iam"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"

rule "saml-trust" {
  why    = "Trust in a SAML provider is now a part of `iam-role`, with other inputs."
  effect = "changes_access"

  pin "enable_saml" {
    value = true
  }

  fill "saml_provider_ids" {
    value = written(old.provider_ids) ? compact(distinct(concat(old.provider_ids, [old.provider_id]))) : [old.provider_id]
    when  = written(old.provider_id)
  }

  remove {
    arguments = ["provider_ids", "provider_id"]
    only_if   = written(old.saml_provider_ids)
    reason    = "`saml_provider_ids` has its value"
  }

  rename "provider_ids" { to = "saml_provider_ids" }

  rename "aws_saml_endpoint" {
    to    = "saml_endpoints"
    value = [old]
  }

  advise {
    set    = "trusted_role_actions"
    remedy = "The role now always allows `sts:TagSession` too. To rule that out, write the statement in `trust_policy_permissions`."
  }

  rename "trusted_role_actions" { to = "saml_trust_actions" }
}
