module = "terraform-aws-modules/eks/aws//modules/{eks-managed-node-group,self-managed-node-group,fargate-profile,karpenter,hybrid-node-role}"
name   = "terraform-aws-eks"
since  = "21.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-21.0.md"

rule "policy-conditions" {
  why    = "A policy statement's `conditions` are now `condition`. The old name is ignored, which would widen the policy."
  inside = "{iam_role_policy,iam_policy,policy,intermediate_policy}_statements.*"

  rename "conditions" { to = "condition" }

  differs = ["var.{iam_role_policy,iam_policy,policy,intermediate_policy}_statements", "var.{iam_role_description,selectors}"]
}
