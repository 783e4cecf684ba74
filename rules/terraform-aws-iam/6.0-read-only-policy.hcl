module = "terraform-aws-modules/iam/aws//modules/iam-read-only-policy"
name   = "terraform-aws-iam"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"

rule "read-only-policy" {
  why    = "`name` is now a prefix by default, to which the module adds a `-`. Another name replaces the policy. Further statements are now a list of documents."
  effect = "replaces"

  pin "use_name_prefix" {
    value = false
    when  = !written(old.name_prefix)
  }

  rewrite {
    takes     = "name_prefix"
    only_if   = trimsuffix(old.name_prefix, "-") != old.name_prefix
    otherwise = "If the prefix ends in `-`, give it as `name`, without that. Otherwise set `name` to the full name in the state, and `use_name_prefix = false`."

    write {
      name = trimsuffix(old.name_prefix, "-")
    }
  }

  rename "additional_policy_json" {
    to    = "source_inline_policy_documents"
    value = [old]
  }
}

rule "batch-reads" {
  why    = "The policy now also allows the `BatchGet*` actions of each service."
  effect = "changes_access"

  advise {
    set         = "allowed_services"
    stays_valid = true
    remedy      = "If that is too much, deny them in one of the `source_inline_policy_documents`."
  }
}
