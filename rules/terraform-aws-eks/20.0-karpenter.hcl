module = "terraform-aws-modules/eks/aws//modules/karpenter"
name   = "terraform-aws-eks"
since  = "20.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-20.0.md"

rule "karpenter-node-role" {
  why = "The inputs and outputs for the nodes' role now start with `node_`. Their old names stand for the controller's role."

  # Each old name is listed again, since it is still an input, and so does not show that the code is old.
  rewrite {
    takes = [
      "create_iam_role",
      "iam_role_name",
      "iam_role_use_name_prefix",
      "iam_role_path",
      "iam_role_description",
      "iam_role_max_session_duration",
      "iam_role_tags",
    ]

    write {
      create_node_iam_role               = old.create_iam_role
      node_iam_role_name                 = old.iam_role_name
      node_iam_role_use_name_prefix      = old.iam_role_use_name_prefix
      node_iam_role_path                 = old.iam_role_path
      node_iam_role_description          = old.iam_role_description
      node_iam_role_max_session_duration = old.iam_role_max_session_duration
      node_iam_role_tags                 = old.iam_role_tags

      create_iam_role               = null
      iam_role_name                 = null
      iam_role_use_name_prefix      = null
      iam_role_path                 = null
      iam_role_description          = null
      iam_role_max_session_duration = null
      iam_role_tags                 = null
    }
  }

  rename "iam_role_arn" { to = "node_iam_role_arn" }
  rename "iam_role_permissions_boundary" { to = "node_iam_role_permissions_boundary" }
  rename "iam_role_attach_cni_policy" { to = "node_iam_role_attach_cni_policy" }
  rename "iam_role_additional_policies" { to = "node_iam_role_additional_policies" }

  redirect "role_name" { to = new.node_iam_role_name }
  redirect "role_arn" { to = new.node_iam_role_arn }
  redirect "role_unique_id" { to = new.node_iam_role_unique_id }
}

rule "karpenter-controller-role" {
  why = "The inputs and outputs for the controller's role no longer start with `irsa_`."

  rename "create_irsa" { to = "create_iam_role" }
  rename "irsa_name" { to = "iam_role_name" }
  rename "irsa_use_name_prefix" { to = "iam_role_use_name_prefix" }
  rename "irsa_path" { to = "iam_role_path" }
  rename "irsa_description" { to = "iam_role_description" }
  rename "irsa_max_session_duration" { to = "iam_role_max_session_duration" }
  rename "irsa_permissions_boundary_arn" { to = "iam_role_permissions_boundary_arn" }
  rename "irsa_tags" { to = "iam_role_tags" }
  rename "irsa_policy_name" { to = "iam_policy_name" }
  rename "policies" { to = "iam_role_policies" }
  rename "irsa_ssm_parameter_arns" { to = "ami_id_ssm_parameter_arns" }

  redirect "irsa_name" { to = new.iam_role_name }
  redirect "irsa_arn" { to = new.iam_role_arn }
  redirect "irsa_unique_id" { to = new.iam_role_unique_id }
}

rule "karpenter-defaults" {
  why    = "The controller's role and policy have other names and descriptions, which replaces them. IRSA and the instance profile are now off, and Pod Identity and an access entry are on."
  effect = "replaces"

  fill "iam_role_name" {
    value = "KarpenterIRSA-${old.cluster_name}"
    when  = !(is_literal(old.create_iam_role) && !old.create_iam_role)
  }

  pin "iam_role_description" {
    value = "Karpenter IAM role for service account"
    when  = !(is_literal(old.create_iam_role) && !old.create_iam_role)
  }

  pin "iam_policy_name" {
    value = old.iam_role_name
    when  = !(is_literal(old.create_iam_role) && !old.create_iam_role)
  }

  pin "iam_policy_description" {
    value = old.iam_role_description
    when  = !(is_literal(old.create_iam_role) && !old.create_iam_role)
  }

  pin "iam_policy_path" {
    value = old.iam_role_path
    when  = !(is_literal(old.create_iam_role) && !old.create_iam_role)
  }

  pin "enable_irsa" {
    value = true
    when  = !(is_literal(old.create_iam_role) && !old.create_iam_role)
  }

  pin "enable_pod_identity" {
    value = false
    when  = !(is_literal(old.create_iam_role) && !old.create_iam_role)
  }

  pin "create_instance_profile" {
    value = true
  }

  pin "create_access_entry" {
    value = false
  }

  differs = ["var.cluster_ip_family"]
}

rule "karpenter-policy" {
  why    = "The controller gets the policy for Karpenter 0.32, which goes by other tags."
  effect = "changes_access"

  remove {
    arguments = ["irsa_tag_key", "irsa_tag_values", "irsa_subnet_account_id", "enable_karpenter_instance_profile_creation"]
    reason    = "the new policy does not use it"
  }

  advise {
    declared    = true
    when        = coalesce(old.create, true) && coalesce(old.create_iam_role, true)
    stays_valid = true
    remedy      = "Upgrade Karpenter to 0.32 or later along with this. Until then, grant it the old permissions through `iam_role_policies`."
  }
}
