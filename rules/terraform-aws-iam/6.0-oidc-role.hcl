module = "terraform-aws-modules/iam/aws//modules/iam-assumable-role-with-oidc"
name   = "terraform-aws-iam"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"

rule "oidc-trust" {
  why    = "Trust in an OIDC provider is now a part of `iam-role`, with other inputs. Audiences no longer take wildcards."
  effect = "changes_access"

  advise {
    set      = "oidc_fully_qualified_audiences"
    matching = "*[*?]*"
    remedy   = "Move the audiences with wildcards to a `StringLike` entry of `trust_policy_conditions`."
  }

  pin "enable_oidc" {
    value = true
  }

  fill "oidc_provider_urls" {
    value = written(old.provider_urls) ? compact(distinct(concat(old.provider_urls, [old.provider_url]))) : [old.provider_url]
    when  = written(old.provider_url)
  }

  remove {
    arguments = ["provider_urls", "provider_url"]
    only_if   = written(old.oidc_provider_urls)
    reason    = "`oidc_provider_urls` has its value"
  }

  rename "provider_urls" { to = "oidc_provider_urls" }

  rename "aws_account_id" { to = "oidc_account_id" }
  rename "oidc_fully_qualified_subjects" { to = "oidc_subjects" }
  rename "oidc_subjects_with_wildcards" { to = "oidc_wildcard_subjects" }
  rename "oidc_fully_qualified_audiences" { to = "oidc_audiences" }
  rename "provider_trust_policy_conditions" { to = "trust_policy_conditions" }
}
