module = "terraform-aws-modules/iam/aws//modules/iam-assumable-role-with-{oidc,saml}"
name   = "terraform-aws-iam"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"

rule "federated-policies" {
  why = "The list `role_policy_arns` is now the map `policies`."

  remove {
    arguments = "number_of_role_policy_arns"
    only_if   = old.number_of_role_policy_arns == null || old.number_of_role_policy_arns == length(old.role_policy_arns)
    reason    = "it is the number of all the policies"
    otherwise = "Delete it, and leave in `policies` only the ones that it counted."
  }

  moved {
    over      = old.role_policy_arns
    from      = "aws_iam_role_policy_attachment.custom[${key}]"
    to        = "aws_iam_role_policy_attachment.this[\"${is_literal(item) ? basename(item) : key}\"]"
    otherwise = "Move each attachment from `aws_iam_role_policy_attachment.custom` to `aws_iam_role_policy_attachment.this`, with its key in `policies`. Otherwise the policy may end up detached, until the next apply."
  }

  regroup "role_policy_arns" {
    to  = "policies"
    key = is_literal(item) ? basename(item) : key
  }

  differs = ["aws_iam_role_policy_attachment.custom"]
}
