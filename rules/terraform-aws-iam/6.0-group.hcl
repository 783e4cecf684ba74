module   = "terraform-aws-modules/iam/aws//modules/iam-group-with-policies"
name     = "terraform-aws-iam"
since    = "6.0.0"
guide    = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"
moves_to = "modules/iam-group"

rule "group-inputs" {
  why = "The module is now `iam-group`, with other names. It no longer attaches users or policies to a group that it does not create."

  remove {
    arguments = "create_group"
    values    = [true]
    reason    = "the group is created by default"
    otherwise = "`create = false` would destroy the memberships and the attachments too. Import the group into `aws_iam_group.this[0]`, or keep this call on 5."
  }

  rename "group_users" { to = "users" }
  rename "attach_iam_self_management_policy" { to = "enable_self_management_permissions" }
  rename "aws_account_id" { to = "users_account_id" }

  redirect "group_arn" { to = new.arn }
  redirect "group_name" { to = new.name }
  redirect "group_users" { to = new.users }

  differs = ["var.path"]
}

rule "group-self-management" {
  why    = "The policy for self-management has another name, and the group's path. Either replaces it."
  effect = "replaces"

  rewrite {
    takes     = "iam_self_management_policy_name_prefix"
    only_if   = trimsuffix(old.iam_self_management_policy_name_prefix, "-") != old.iam_self_management_policy_name_prefix
    otherwise = "Set `policy_name` to the full name in the state, and `policy_use_name_prefix = false`."

    write {
      policy_name = trimsuffix(old.iam_self_management_policy_name_prefix, "-")
    }
  }

  pin "policy_name" {
    value = "IAMSelfManagement"
    when  = !written(old.iam_self_management_policy_name_prefix) && !(is_literal(old.enable_self_management_permissions) && !old.enable_self_management_permissions)
  }

  pin "policy_path" {
    value = "/"
    when  = written(old.path) && written(old.policy_name)
  }
}

rule "group-policies" {
  why = "The list `custom_group_policy_arns` is now the map `policies`, and the module no longer creates policies from JSON."

  moved {
    over      = old.custom_group_policy_arns
    from      = "aws_iam_group_policy_attachment.custom_arns[${key}]"
    to        = "aws_iam_group_policy_attachment.additional[\"${is_literal(item) ? basename(item) : key}\"]"
    otherwise = "Move each attachment from `aws_iam_group_policy_attachment.custom_arns` to `aws_iam_group_policy_attachment.additional`, with its key in `policies`. Otherwise the policy may end up detached, until the next apply."
  }

  regroup "custom_group_policy_arns" {
    to  = "policies"
    key = is_literal(item) ? basename(item) : key
  }

  differs = ["aws_iam_group_policy_attachment.custom_arns"]

  remove {
    arguments  = "custom_group_policies"
    only_empty = true
    otherwise  = "These policies would be destroyed. Declare each as an `aws_iam_policy`, list it in `policies`, and keep it and its attachment with `moved` blocks."
  }
}
