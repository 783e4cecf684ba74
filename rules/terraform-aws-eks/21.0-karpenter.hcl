module = "terraform-aws-modules/eks/aws//modules/karpenter"
name   = "terraform-aws-eks"
since  = "21.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-21.0.md"

steps = "The node role now gets `AmazonEC2ContainerRegistryPullOnly` in place of `AmazonEC2ContainerRegistryReadOnly`. If pods list or describe images with that role, add the old policy to `node_iam_role_additional_policies`."

rule "karpenter-pod-identity" {
  why    = "The controller's role now always trusts Pod Identity, and the module creates the association by default."
  effect = "changes_access"

  pin "create_pod_identity_association" {
    value = false
    when  = !(is_literal(old.create_iam_role) && !old.create_iam_role)
  }

  remove {
    arguments = "enable_pod_identity"
    values    = [true]
    reason    = "it is now always on"
    otherwise = "Delete it. The role then trusts Pod Identity too, which has no effect without an association. Keep `create_pod_identity_association` false until the agent runs."
  }

  differs = ["aws_iam_role_policy_attachment.node"]
}

rule "karpenter-irsa" {
  why = "The controller's role no longer trusts the cluster's OIDC provider."

  remove {
    arguments = ["irsa_oidc_provider_arn", "irsa_namespace_service_accounts", "irsa_assume_role_condition_test", "enable_irsa"]
    only_if   = !coalesce(old.enable_irsa, false)
    reason    = "IRSA was off"
    otherwise = "Karpenter would lose its role. Pass a trust policy for its service account in `iam_role_source_assume_policy_documents`, or move it to Pod Identity first. Then delete this."
  }
}

rule "karpenter-v1-policy" {
  why    = "The controller always gets the policy for Karpenter 1."
  effect = "changes_access"

  advise {
    unset       = "enable_v1_permissions"
    when        = coalesce(old.create, true) && coalesce(old.create_iam_role, true)
    stays_valid = true
    remedy      = "Upgrade Karpenter to 1.0 or later first. The new policy requires tags that older releases do not set."
  }

  remove {
    arguments = "enable_v1_permissions"
    values    = [true]
    reason    = "it is now always on"
    otherwise = "Upgrade Karpenter to 1.0 or later first, and then delete this."
  }
}
