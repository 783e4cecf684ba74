module = "terraform-aws-modules/iam/aws//modules/iam-assumable-role"
name   = "terraform-aws-iam"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"

rule "trust-policy" {
  why    = "The trust policy is now written out in `trust_policy_permissions`. The module no longer requires MFA by default."
  effect = "changes_access"

  remove {
    arguments = ["custom_role_trust_policy", "create_custom_role_trust_policy"]
    only_if   = !written(old.custom_role_trust_policy) && !coalesce(old.create_custom_role_trust_policy, false)
    reason    = "there was no such policy"
    otherwise = "Write the policy's statements in `trust_policy_permissions`, in place of any that are there. The module takes no JSON."
  }

  pin "role_requires_mfa" {
    value = true
    when  = !written(old.custom_role_trust_policy)
  }

  remove {
    arguments = ["mfa_age", "role_requires_mfa"]
    only_if   = is_literal(old.role_requires_mfa) && !old.role_requires_mfa
    reason    = "MFA was not required"
  }

  remove {
    arguments = ["role_session_name", "role_requires_session_name"]
    only_if   = !written(old.role_requires_session_name) || (is_literal(old.role_requires_session_name) && !old.role_requires_session_name)
    reason    = "no session name was required"
  }

  remove {
    arguments  = "role_sts_externalid"
    only_empty = true
  }

  # The conditions are gathered in `trust_policy_conditions`, which the last step puts into the statement.
  rewrite {
    takes = ["role_requires_mfa", "mfa_age", "trust_policy_conditions"]

    write {
      trust_policy_conditions = written(old.trust_policy_conditions) ? concat(old.trust_policy_conditions, (old.role_requires_mfa ? [
        {
          test     = "Bool"
          variable = "aws:MultiFactorAuthPresent"
          values   = ["true"]
        },
        {
          test     = "NumericLessThan"
          variable = "aws:MultiFactorAuthAge"
          values   = [coalesce(old.mfa_age, 86400)]
        },
        ] : [])) : (old.role_requires_mfa ? [
        {
          test     = "Bool"
          variable = "aws:MultiFactorAuthPresent"
          values   = ["true"]
        },
        {
          test     = "NumericLessThan"
          variable = "aws:MultiFactorAuthAge"
          values   = [coalesce(old.mfa_age, 86400)]
        },
      ] : [])
    }
  }

  rewrite {
    takes     = ["role_sts_externalid", "trust_policy_conditions"]
    only_if   = !shows(old.role_sts_externalid, [], null)
    otherwise = "Where there is an id, add a `StringEquals` condition on `sts:ExternalId` to the statement in `trust_policy_permissions`. Without it, the role is open to more callers."

    write {
      trust_policy_conditions = written(old.trust_policy_conditions) ? concat(old.trust_policy_conditions, [{
        test     = "StringEquals"
        variable = "sts:ExternalId"
        values   = is_literal(old.role_sts_externalid) ? (is_list(old.role_sts_externalid) ? old.role_sts_externalid : [old.role_sts_externalid]) : flatten([old.role_sts_externalid])
        }]) : [{
        test     = "StringEquals"
        variable = "sts:ExternalId"
        values   = is_literal(old.role_sts_externalid) ? (is_list(old.role_sts_externalid) ? old.role_sts_externalid : [old.role_sts_externalid]) : flatten([old.role_sts_externalid])
      }]
    }
  }

  rewrite {
    takes = ["role_requires_session_name", "role_session_name", "trust_policy_conditions"]

    write {
      trust_policy_conditions = written(old.trust_policy_conditions) ? concat(old.trust_policy_conditions, (old.role_requires_session_name ? [{
        test     = "StringEquals"
        variable = "sts:RoleSessionName"
        values   = coalesce(old.role_session_name, ["$${aws:username}"])
        }] : [])) : (old.role_requires_session_name ? [{
        test     = "StringEquals"
        variable = "sts:RoleSessionName"
        values   = coalesce(old.role_session_name, ["$${aws:username}"])
      }] : [])
    }
  }

  rewrite {
    takes     = ["trusted_role_{arns,services,actions}", "trust_policy_conditions"]
    only_if   = written(old.trusted_role_arns) || written(old.trusted_role_services)
    otherwise = "Write the statement in `trust_policy_permissions`."

    write {
      trust_policy_permissions {
        AssumeRole {
          actions = !written(old.trusted_role_actions) ? ["sts:AssumeRole", "sts:TagSession"] : (
            is_literal(old.trusted_role_actions) && contains(old.trusted_role_actions, "sts:AssumeRole")
          ) ? old.trusted_role_actions : compact(distinct(concat(["sts:AssumeRole"], old.trusted_role_actions)))

          principals = !written(old.trusted_role_services) ? [{ type = "AWS", identifiers = old.trusted_role_arns }] : !written(old.trusted_role_arns) ? [{ type = "Service", identifiers = old.trusted_role_services }] : [{
            type        = "AWS"
            identifiers = old.trusted_role_arns
            }, {
            type        = "Service"
            identifiers = old.trusted_role_services
          }]

          condition = old.trust_policy_conditions
        }
      }
    }
  }
}

rule "role-policies" {
  why = "All of the role's policies are now in the map `policies`."

  remove {
    arguments = "number_of_custom_role_policy_arns"
    only_if   = old.number_of_custom_role_policy_arns == null || old.number_of_custom_role_policy_arns == length(old.custom_role_policy_arns)
    reason    = "it is the number of all the policies"
    otherwise = "Delete it, and leave in `policies` only the ones that it counted."
  }

  moved {
    over      = old.custom_role_policy_arns
    from      = "aws_iam_role_policy_attachment.custom[${key}]"
    to        = "aws_iam_role_policy_attachment.this[\"${is_literal(item) ? basename(item) : key}\"]"
    otherwise = "Move each attachment from `aws_iam_role_policy_attachment.custom` to `aws_iam_role_policy_attachment.this`, with its key in `policies`. Otherwise the policy may end up detached, until the next apply."
  }

  regroup "custom_role_policy_arns" {
    to  = "policies"
    key = is_literal(item) ? basename(item) : key
  }

  differs = ["aws_iam_role_policy_attachment.custom"]

  remove {
    arguments = ["admin_role_policy_arn", "attach_admin_policy"]
    only_if   = !coalesce(old.attach_admin_policy, false)
    reason    = "the policy was not attached"
  }

  moved {
    from = "aws_iam_role_policy_attachment.admin[0]"
    to   = "aws_iam_role_policy_attachment.this[\"admin\"]"
    when = old.attach_admin_policy
  }

  rewrite {
    takes = ["attach_admin_policy", "admin_role_policy_arn", "policies"]

    write {
      policies = written(old.policies) ? merge(old.policies, (old.attach_admin_policy ? { admin = coalesce(old.admin_role_policy_arn, "arn:aws:iam::aws:policy/AdministratorAccess") } : {})) : (old.attach_admin_policy ? { admin = coalesce(old.admin_role_policy_arn, "arn:aws:iam::aws:policy/AdministratorAccess") } : {})
    }
  }

  remove {
    arguments = ["poweruser_role_policy_arn", "attach_poweruser_policy"]
    only_if   = !coalesce(old.attach_poweruser_policy, false)
    reason    = "the policy was not attached"
  }

  moved {
    from = "aws_iam_role_policy_attachment.poweruser[0]"
    to   = "aws_iam_role_policy_attachment.this[\"poweruser\"]"
    when = old.attach_poweruser_policy
  }

  rewrite {
    takes = ["attach_poweruser_policy", "poweruser_role_policy_arn", "policies"]

    write {
      policies = written(old.policies) ? merge(old.policies, (old.attach_poweruser_policy ? { poweruser = coalesce(old.poweruser_role_policy_arn, "arn:aws:iam::aws:policy/PowerUserAccess") } : {})) : (old.attach_poweruser_policy ? { poweruser = coalesce(old.poweruser_role_policy_arn, "arn:aws:iam::aws:policy/PowerUserAccess") } : {})
    }
  }

  remove {
    arguments = ["readonly_role_policy_arn", "attach_readonly_policy"]
    only_if   = !coalesce(old.attach_readonly_policy, false)
    reason    = "the policy was not attached"
  }

  moved {
    from = "aws_iam_role_policy_attachment.readonly[0]"
    to   = "aws_iam_role_policy_attachment.this[\"readonly\"]"
    when = old.attach_readonly_policy
  }

  rewrite {
    takes = ["attach_readonly_policy", "readonly_role_policy_arn", "policies"]

    write {
      policies = written(old.policies) ? merge(old.policies, (old.attach_readonly_policy ? { readonly = coalesce(old.readonly_role_policy_arn, "arn:aws:iam::aws:policy/ReadOnlyAccess") } : {})) : (old.attach_readonly_policy ? { readonly = coalesce(old.readonly_role_policy_arn, "arn:aws:iam::aws:policy/ReadOnlyAccess") } : {})
    }
  }
}

rule "instance-profile" {
  why = "The outputs for the instance profile lost their `iam_`."

  redirect "iam_instance_profile_arn" { to = new.instance_profile_arn }
  redirect "iam_instance_profile_id" { to = new.instance_profile_id }
  redirect "iam_instance_profile_name" { to = new.instance_profile_name }
}
