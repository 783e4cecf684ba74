module = "terraform-aws-modules/eks/aws//modules/{eks-managed-node-group,self-managed-node-group,fargate-profile,karpenter}"
name   = "terraform-aws-eks"
since  = "19.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-19.0.md"

rule "module-additional-policies" {
  why    = "`iam_role_additional_policies` is now a map, and its attachments have other addresses."
  effect = "changes_access"

  moved {
    over      = old.iam_role_additional_policies
    from      = "aws_iam_role_policy_attachment.this[\"${item}\"]"
    to        = "aws_iam_role_policy_attachment.additional[\"${basename(item)}\"]"
    otherwise = "Before the apply, move each attachment in the state from `aws_iam_role_policy_attachment.this[\"ARN\"]` to `.additional[\"KEY\"]`. Otherwise the policy may end up detached, until the next apply."
  }

  regroup "iam_role_additional_policies" {
    key = is_literal(item) ? basename(item) : key
  }
}
