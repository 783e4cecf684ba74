module = "terraform-aws-modules/eks/aws"
name   = "terraform-aws-eks"
since  = "19.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-19.0.md"

steps = "The provider's default tags leave the cluster's primary security group. If something selects it by one of them, add that to `cluster_tags`."

rule "cluster-id" {
  why    = "The output `cluster_id` was the cluster's name. It is now empty, except on Outposts."
  effect = "replaces"

  redirect "cluster_id" {
    to          = new.cluster_name
    stays_valid = true
  }

  # The pack's step tells of these.
  differs = ["aws_ec2_tag.cluster_primary_security_group"]
}

rule "endpoint-access" {
  why    = "The API's endpoint is now private by default, where it was public."
  effect = "changes_access"

  pin "cluster_endpoint_public_access" {
    value = true
  }

  pin "cluster_endpoint_private_access" {
    value = false
  }
}

rule "default-encryption" {
  why    = "`cluster_encryption_config` is now one object. By default, the module creates a key and encrypts secrets with it, which cannot be undone."
  effect = "replaces"

  rewrite {
    takes = "cluster_encryption_config"

    write {
      cluster_encryption_config = is_literal(length(old.cluster_encryption_config)) ? one(old.cluster_encryption_config) : try(old.cluster_encryption_config[0], {})
    }
  }

  moved {
    from      = "module.kms.aws_kms_alias.this[\"eks/${old.cluster_name}\"]"
    to        = "module.kms.aws_kms_alias.this[\"cluster\"]"
    when      = old.create_kms_key
    otherwise = "Move `module.kms.aws_kms_alias.this[\"eks/NAME\"]` to the key `cluster`. Otherwise the alias is made again, which may take two applies."
  }

  pin "create_kms_key" {
    value = false
  }

  pin "cluster_encryption_config" {
    value = {}
  }
}

rule "cluster-policy-keys" {
  why = "The cluster role's policy attachments are now kept by the policy's name. Made again, they may end up detached."

  moved {
    from      = "aws_iam_role_policy_attachment.this[\"arn:aws:iam::aws:policy/AmazonEKSClusterPolicy\"]"
    to        = "aws_iam_role_policy_attachment.this[\"AmazonEKSClusterPolicy\"]"
    when      = coalesce(old.create_iam_role, true)
    otherwise = "Move the attachment of `AmazonEKSClusterPolicy` from the key that is its ARN to the one that is its name."
  }

  moved {
    from      = "aws_iam_role_policy_attachment.this[\"arn:aws:iam::aws:policy/AmazonEKSVPCResourceController\"]"
    to        = "aws_iam_role_policy_attachment.this[\"AmazonEKSVPCResourceController\"]"
    when      = coalesce(old.create_iam_role, true)
    otherwise = "Move the attachment of `AmazonEKSVPCResourceController` from the key that is its ARN to the one that is its name."
  }
}

rule "additional-policies" {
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

rule "node-additional-policies" {
  why    = "`iam_role_additional_policies` is now a map, and its attachments have other addresses."
  effect = "changes_access"
  inside = [
    "{eks,self}_managed_node_groups.*",
    "{eks,self}_managed_node_group_defaults",
    "fargate_profiles.*",
    "fargate_profile_defaults",
  ]

  advise {
    set         = "iam_role_additional_policies"
    when        = length(old.iam_role_additional_policies) > 0
    stays_valid = true
    remedy      = "Before the apply, move each attachment in the state from `aws_iam_role_policy_attachment.this[\"ARN\"]` to `.additional[\"KEY\"]`. Otherwise the policy may end up detached, until the next apply."
  }

  regroup "iam_role_additional_policies" {
    key = is_literal(item) ? basename(item) : key
  }
}

rule "recommended-rules" {
  why    = "The nodes' security group lost its egress rules for DNS, NTP and HTTPS. The recommended rules, which are on by default, allow all egress, the ports above 1024 between nodes, and the usual webhook ports from the cluster."
  effect = "changes_access"

  advise {
    unset       = "node_security_group_enable_recommended_rules"
    when        = coalesce(old.create, true) && coalesce(old.create_node_security_group, true)
    stays_valid = true
    remedy      = "To accept them, set it to true, and delete your own rules for the same traffic, which EC2 would refuse. To keep the nodes closed, set it to false, and add egress rules for DNS, NTP and HTTPS to `node_security_group_additional_rules`."
  }

  gone {
    paths  = "node_security_group_ntp_ipv{4,6}_cidr_block"
    remedy = "Delete it. With the recommended rules off, add the rule for NTP to `node_security_group_additional_rules`."
  }

  # The cluster's own egress rules go too, but its primary security group allows all egress.
  differs = ["aws_security_group_rule.{cluster,node}"]
}

rule "addon-default-version" {
  why    = "An add-on without a version kept the one that it had. Now it gets the default of EKS for the cluster's version, and overwrites your changes to it."
  effect = "disrupts"
  inside = "cluster_addons.*"

  advise {
    unset       = "addon_version"
    stays_valid = true
    remedy      = "Set it to the version in the state, unless the plan shows no change or one that you want."
  }

  pin "resolve_conflicts" {
    value = "NONE"
  }
}

rule "managed-security-group" {
  why    = "A managed node group no longer has a security group of its own."
  effect = "disrupts"
  inside = "eks_managed_node_groups.*"

  advise {
    declared    = true
    when        = coalesce(old.create, true) && coalesce(old.create_security_group, call.eks_managed_node_group_defaults.create_security_group, true)
    stays_valid = true
    remedy      = "The group is destroyed, and the nodes are replaced to leave it. Move its rules to `node_security_group_additional_rules` or a group in `vpc_security_group_ids`. Apply `create_security_group = false` on 18 first, since EC2 cannot delete a group that is in use."
  }
}

rule "self-managed-security-group" {
  why    = "A self-managed node group no longer has a security group of its own."
  effect = "disrupts"
  inside = "self_managed_node_groups.*"

  advise {
    declared    = true
    when        = coalesce(old.create, true) && coalesce(old.create_security_group, call.self_managed_node_group_defaults.create_security_group, true)
    stays_valid = true
    remedy      = "The group is destroyed, and the nodes are replaced to leave it. Move its rules to `node_security_group_additional_rules` or a group in `vpc_security_group_ids`. Apply `create_security_group = false` on 18 first, since EC2 cannot delete a group that is in use."
  }
}

rule "node-security-group-settings" {
  why    = "The settings for a node group's own security group are gone."
  inside = ["{eks,self}_managed_node_groups.*", "{eks,self}_managed_node_group_defaults"]

  remove {
    arguments = [
      "create_security_group",
      "security_group_name",
      "security_group_use_name_prefix",
      "security_group_description",
      "security_group_tags",
      "vpc_id",
    ]
    reason = "node groups have no security group of their own"
  }

  remove {
    arguments  = "security_group_rules"
    only_empty = true
    otherwise  = "Move these rules to `node_security_group_additional_rules`, or to a group in `vpc_security_group_ids`."
  }

  differs = ["module.{eks,self}_managed_node_group.aws_security_group{,_rule}.this"]
}

rule "default-launch-template" {
  why    = "An empty `launch_template_name` no longer chooses the launch template of EKS, and your own is now named by its id."
  effect = "replaces"
  inside = ["eks_managed_node_groups.*", "eks_managed_node_group_defaults"]

  pin "use_custom_launch_template" {
    value = false
    when  = !coalesce(old.create_launch_template, call.eks_managed_node_group_defaults.create_launch_template, true) && is_literal(coalesce(old.launch_template_name, call.eks_managed_node_group_defaults.launch_template_name, "set")) && coalesce(old.launch_template_name, call.eks_managed_node_group_defaults.launch_template_name, "set") == ""
  }

  advise {
    set         = "create_launch_template"
    when        = !old.create_launch_template && coalesce(old.launch_template_name, call.eks_managed_node_group_defaults.launch_template_name, "set") != "" && old.launch_template_id == null
    stays_valid = true
    remedy      = "Give the id of your launch template in `launch_template_id`. Its name is no longer enough."
  }
}

rule "update-defaults" {
  why    = "A managed group now updates a third of its nodes at once, and a self-managed one replaces its nodes whenever its launch template changes."
  effect = "disrupts"

  pin "eks_managed_node_group_defaults" {
    value = {}
    when  = written(old.eks_managed_node_groups)
  }

  pin "self_managed_node_group_defaults" {
    value = {}
    when  = written(old.self_managed_node_groups)
  }
}

rule "managed-update-config" {
  why    = "A managed group now updates a third of its nodes at once, where EKS took one."
  effect = "disrupts"
  inside = "eks_managed_node_group_defaults"

  pin "update_config" {
    value = { max_unavailable = 1 }
  }
}

rule "self-managed-refresh" {
  why    = "A self-managed group now replaces its nodes whenever its launch template changes."
  effect = "disrupts"
  inside = "self_managed_node_group_defaults"

  pin "instance_refresh" {
    value = {}
  }
}

rule "self-managed-schedules" {
  why    = "A self-managed group now creates its `schedules` by default, and no longer tags its instances with the provider's default tags."
  effect = "disrupts"
  inside = ["self_managed_node_groups.*", "self_managed_node_group_defaults"]

  pin "create_schedule" {
    value = false
    when  = written(old.schedules) && call.self_managed_node_group_defaults.create_schedule == null
  }

  remove {
    arguments = "use_default_tags"
    values    = [false]
    reason    = "it was off"
    otherwise = "Pass the tags of the data source `aws_default_tags` in `autoscaling_group_tags`."
  }
}
