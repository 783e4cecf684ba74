module = "terraform-aws-modules/eks/aws//modules/{eks-managed-node-group,self-managed-node-group,fargate-profile}"
name   = "terraform-aws-eks"
since  = "20.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-20.0.md"

rule "module-ipv6-policy-key" {
  why    = "Policy attachments are now kept by the policy's name. The module moves them, except that for IPv6, whose ARN it cannot know."
  effect = "changes_access"

  advise {
    set         = "cluster_ip_family"
    when        = old.cluster_ip_family == "ipv6"
    stays_valid = true
    remedy      = "For each role that the module gives the IPv6 policy, move the attachment from the key that is the policy's ARN to `AmazonEKS_CNI_IPv6_Policy`. Otherwise the policy may end up detached, until the next apply."
  }

  differs = ["var.cluster_ip_family"]
}
