module = "terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts-eks"
name   = "terraform-aws-iam"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/CHANGELOG.md"

rule "service-account-policy-map" {
  why = "`role_policy_arns` is now a map, by whose keys the attachments are kept."

  moved {
    over      = old.role_policy_arns
    from      = "aws_iam_role_policy_attachment.this[\"${item}\"]"
    to        = "aws_iam_role_policy_attachment.this[\"${basename(item)}\"]"
    otherwise = "Move each attachment from the key that is the policy's ARN to `aws_iam_role_policy_attachment.this`, with its key in the map. Otherwise the policy may end up detached, until the next apply."
  }

  regroup "role_policy_arns" {
    key = is_literal(item) ? basename(item) : key
  }

  # Each attachment is moved, or reported above.
  differs = ["var.role_path", "aws_iam_role_policy_attachment.this"]
}
