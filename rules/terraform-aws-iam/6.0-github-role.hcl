module   = "terraform-aws-modules/iam/aws//modules/iam-github-oidc-role"
name     = "terraform-aws-iam"
since    = "6.0.0"
guide    = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"
moves_to = "modules/iam-role"

rule "github-role-name" {
  why    = "`name` is now a prefix by default, to which the module adds a `-`. Another name replaces the role."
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
}

rule "github-trust" {
  why    = "Trust in GitHub is now a part of `iam-role`, with other inputs. Without subjects, it trusts every repository."
  effect = "changes_access"

  advise {
    declared    = true
    when        = coalesce(old.create, true) && (!written(old.subjects) || shows(old.subjects, []))
    stays_valid = true
    remedy      = "Make sure that the list of subjects is never empty. With an empty one, any workflow on GitHub can assume the role."
  }

  pin "enable_github_oidc" {
    value = true
    when  = written(old.subjects)
  }

  rewrite {
    takes     = ["subjects", "subject_condition"]
    only_if   = contains(["StringLike", "StringEquals"], coalesce(old.subject_condition, "StringLike"))
    otherwise = "Put the subjects in `oidc_subjects` or `oidc_wildcard_subjects`. Without them, any workflow on GitHub can assume the role."

    write {
      oidc_subjects          = coalesce(old.subject_condition, "StringLike") == "StringEquals" ? old.subjects : null
      oidc_wildcard_subjects = coalesce(old.subject_condition, "StringLike") == "StringLike" ? old.subjects : null
    }
  }

  rename "audience" {
    to    = "oidc_audiences"
    value = [old]
  }

  rename "provider_url" {
    to    = "github_provider"
    value = replace(old, "https://", "")
  }

  rename "additional_trust_policy_conditions" { to = "trust_policy_conditions" }
  rename "permissions_boundary_arn" { to = "permissions_boundary" }

  remove {
    arguments = "force_detach_policies"
    reason    = "it is now always on, and counts only when the role is destroyed"
  }

  differs = ["var.path"]
}
