module = "terraform-aws-modules/eks/aws"
name   = "terraform-aws-eks"
since  = "20.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-20.0.md"
stop   = "It switches the cluster to access entries, and hands the `aws-auth` ConfigMap to a module of its own."

steps = [
  "The apply switches the cluster's authentication mode to `API_AND_CONFIG_MAP`, which cannot be undone. `aws-auth` keeps working, and EKS adds access entries for the cluster's creator, managed node groups and Fargate profiles.",
  "Expect the tag `terraform-aws-modules` on the cluster and its key, `sts:TagSession` in the trust policy of its role, `preserve` on each add-on, and a new `time_sleep.this`.",
  "Check that the plan destroys no `aws_auth` resource and replaces no cluster.",
  "Outside the commercial partition, move each node role's policy attachments from the key that is the policy's ARN to the one that is its name.",
  "A cluster that is created from now on has no administrator unless you set `enable_cluster_creator_admin_permissions` or `access_entries`. On an existing one, the first conflicts with the entry that EKS adds.",
]

rule "aws-auth-windows" {
  why    = "The module listed the roles of Windows nodes in `aws-auth` with one more group."
  effect = "changes_access"
  inside = ["{eks,self}_managed_node_groups.*", "{eks,self}_managed_node_group_defaults"]

  advise {
    set         = "platform"
    when        = old.platform == "windows" && (call.manage_aws_auth_configmap || call.create_aws_auth_configmap)
    stays_valid = true
    remedy      = "In the new call to `aws-auth`, add `eks:kube-proxy-windows` to the groups of this node group's role."
  }
}

rule "aws-auth" {
  effect = "changes_access"
  why    = "The `aws-auth` ConfigMap is now a module of its own, which does not add the roles of the nodes by itself. Without them, nodes leave the cluster."

  remove {
    arguments = [
      "create_aws_auth_configmap",
      "manage_aws_auth_configmap",
      "aws_auth_node_iam_role_arns_non_windows",
      "aws_auth_node_iam_role_arns_windows",
      "aws_auth_fargate_profile_pod_execution_role_arns",
      "aws_auth_roles",
      "aws_auth_users",
      "aws_auth_accounts",
    ]
    only_if = !coalesce(old.manage_aws_auth_configmap, false) && !coalesce(old.create_aws_auth_configmap, false) && is_literal(coalesce(old.manage_aws_auth_configmap, false)) && is_literal(coalesce(old.create_aws_auth_configmap, false))
    reason  = "the module did not manage the ConfigMap"
  }

  split_call "aws_auth" {
    folder    = "modules/aws-auth"
    only_if   = old.aws_auth_node_iam_role_arns_windows == null || length(old.aws_auth_node_iam_role_arns_windows) == 0
    otherwise = "Call `//modules/aws-auth` at `~> 20.0` with these inputs, and list the role of each node group and Fargate profile in its `aws_auth_roles`. Move `kubernetes_config_map_v1_data.aws_auth` and `kubernetes_config_map.aws_auth` there, or the apply locks everyone out."

    takes = [
      "create_aws_auth_configmap",
      "manage_aws_auth_configmap",
      "aws_auth_node_iam_role_arns_non_windows",
      "aws_auth_node_iam_role_arns_windows",
      "aws_auth_fargate_profile_pod_execution_role_arns",
      "aws_auth_roles",
      "aws_auth_users",
      "aws_auth_accounts",
    ]

    write {
      create                    = old.create
      create_aws_auth_configmap = old.create_aws_auth_configmap
      manage_aws_auth_configmap = old.manage_aws_auth_configmap

      # The order is the old one, so the ConfigMap does not change.
      aws_auth_roles = written(old.fargate_profiles) || written(old.aws_auth_fargate_profile_pod_execution_role_arns) ? concat(
        [
          for arn in distinct(compact(written(old.aws_auth_node_iam_role_arns_non_windows) ? concat(
            [for group in self.eks_managed_node_groups : group.iam_role_arn],
            [for group in self.self_managed_node_groups : group.iam_role_arn],
            old.aws_auth_node_iam_role_arns_non_windows,
            ) : concat(
            [for group in self.eks_managed_node_groups : group.iam_role_arn],
            [for group in self.self_managed_node_groups : group.iam_role_arn],
            ))) : {
            rolearn  = arn
            username = "system:node:{{EC2PrivateDNSName}}"
            groups   = ["system:bootstrappers", "system:nodes"]
          }
        ],
        [
          for arn in distinct(compact(written(old.aws_auth_fargate_profile_pod_execution_role_arns) ? concat([for profile in self.fargate_profiles : profile.fargate_profile_pod_execution_role_arn], old.aws_auth_fargate_profile_pod_execution_role_arns) : [for profile in self.fargate_profiles : profile.fargate_profile_pod_execution_role_arn])) : {
            rolearn  = arn
            username = "system:node:{{SessionName}}"
            groups   = ["system:bootstrappers", "system:nodes", "system:node-proxier"]
          }
        ],
        coalesce(old.aws_auth_roles, []),
        ) : written(old.aws_auth_roles) ? concat(
        [
          for arn in distinct(compact(written(old.aws_auth_node_iam_role_arns_non_windows) ? concat(
            [for group in self.eks_managed_node_groups : group.iam_role_arn],
            [for group in self.self_managed_node_groups : group.iam_role_arn],
            old.aws_auth_node_iam_role_arns_non_windows,
            ) : concat(
            [for group in self.eks_managed_node_groups : group.iam_role_arn],
            [for group in self.self_managed_node_groups : group.iam_role_arn],
            ))) : {
            rolearn  = arn
            username = "system:node:{{EC2PrivateDNSName}}"
            groups   = ["system:bootstrappers", "system:nodes"]
          }
        ],
        coalesce(old.aws_auth_roles, []),
        ) : [
        for arn in distinct(compact(written(old.aws_auth_node_iam_role_arns_non_windows) ? concat(
          [for group in self.eks_managed_node_groups : group.iam_role_arn],
          [for group in self.self_managed_node_groups : group.iam_role_arn],
          old.aws_auth_node_iam_role_arns_non_windows,
          ) : concat(
          [for group in self.eks_managed_node_groups : group.iam_role_arn],
          [for group in self.self_managed_node_groups : group.iam_role_arn],
          ))) : {
          rolearn  = arn
          username = "system:node:{{EC2PrivateDNSName}}"
          groups   = ["system:bootstrappers", "system:nodes"]
        }
      ]

      aws_auth_users    = old.aws_auth_users
      aws_auth_accounts = old.aws_auth_accounts
    }

    moved {
      from = "kubernetes_config_map.aws_auth"
      to   = "kubernetes_config_map.aws_auth"
      when = old.create_aws_auth_configmap
    }

    moved {
      from = "kubernetes_config_map_v1_data.aws_auth"
      to   = "kubernetes_config_map_v1_data.aws_auth"
      when = old.manage_aws_auth_configmap
    }
  }

  advise {
    read   = "aws_auth_configmap_yaml"
    remedy = "This output is gone. Build the list of roles from the outputs `eks_managed_node_groups`, `self_managed_node_groups` and `fargate_profiles`."
  }
}

rule "kms-default-policy" {
  why    = "The key's policy now lets the whole account use it by default."
  effect = "changes_access"

  pin "kms_key_enable_default_policy" {
    value = false
    when  = !(is_literal(old.create_kms_key) && !old.create_kms_key) && !(is_literal(old.cluster_encryption_config) && length(old.cluster_encryption_config) == 0)
  }
}

rule "addon-conflicts" {
  why       = "An add-on's `resolve_conflicts` is now two settings, and the old one is ignored. Both default to `OVERWRITE`."
  inside    = "cluster_addons.*"
  otherwise = "If an add-on sets `resolve_conflicts` to anything but `OVERWRITE`, rename that to `resolve_conflicts_on_update`."

  remove {
    arguments = "resolve_conflicts"
    only_if   = is_literal(old.resolve_conflicts) && old.resolve_conflicts == "OVERWRITE" || old.resolve_conflicts_on_update != null
    reason    = "the new settings say the same, or take its place"
  }

  rewrite {
    takes = "resolve_conflicts"

    write {
      resolve_conflicts_on_create = old.resolve_conflicts == "PRESERVE" ? "NONE" : old.resolve_conflicts
      resolve_conflicts_on_update = old.resolve_conflicts
    }
  }
}

rule "dns-suffix" {
  why = "The cluster's role now always trusts `eks.amazonaws.com`."

  remove {
    arguments = "cluster_iam_role_dns_suffix"
    values    = ["amazonaws.com"]
    reason    = "that is now the only suffix"
    otherwise = "Delete it, and check the role's trust policy and the OIDC provider's audience in the plan."
  }
}

rule "ipv6-policy-key" {
  why    = "Policy attachments are now kept by the policy's name. The module moves them, except that for IPv6, whose ARN it cannot know."
  effect = "changes_access"

  advise {
    set         = "cluster_ip_family"
    when        = old.cluster_ip_family == "ipv6"
    stays_valid = true
    remedy      = "For each role that the module gives the IPv6 policy, move the attachment from the key that is the policy's ARN to `AmazonEKS_CNI_IPv6_Policy`. Otherwise the policy may end up detached, until the next apply."
  }

  # EKS took null to mean `ipv4`.
  differs = ["var.cluster_ip_family"]
}

rule "expected-changes" {
  why = "The module tags what it makes, lets EKS tag its sessions, and leaves an add-on running when it is deleted. It no longer declares the role's inline policy, which stays as it is."

  differs = [
    "aws_eks_addon.{this,before_compute}.preserve",
    "aws_eks_cluster.this.{access_config,kubernetes_network_config.ip_family}",
    "aws_eks_cluster.this.{tags,tags_all}.terraform-aws-modules",
    "aws_iam_role.this.{assume_role_policy,inline_policy}",
    "module.kms.aws_kms_key.this.{tags,tags_all}.terraform-aws-modules",
    "module.{eks,self}_managed_node_group.module.user_data.null_resource.validate_cluster_service_cidr",
    "time_sleep.this.triggers.cluster_service_cidr",
  ]
}

rule "auto-mode-custom-tags" {
  since  = "20.31.0"
  until  = "21.0.0"
  why    = "The cluster's role gets a policy to create instances, volumes and load balancers for Auto Mode, even where that is off."
  effect = "changes_access"
  when   = old.create != false && old.create_iam_role != false

  pin "enable_auto_mode_custom_tags" {
    value = false
  }
}

rule "self-managed-user-data" {
  since  = "20.8.3"
  why    = "The user data that joins a node to the cluster now names the IP family and the service CIDR."
  effect = "disrupts"

  advise {
    set         = "self_managed_node_groups"
    when        = length(old.self_managed_node_groups) > 0
    stays_valid = true
    remedy      = "The launch templates get a new version, and the instance refresh replaces the nodes. Choose the time, or set `instance_refresh = {}` for this apply."
  }
}

rule "managed-user-data" {
  since  = "20.9.0"
  why    = "The user data now follows `ami_type`, and names the service CIDR where it joins a node to the cluster."
  effect = "disrupts"
  inside = ["eks_managed_node_groups.*", "eks_managed_node_group_defaults"]

  advise {
    set         = "enable_bootstrap_user_data"
    when        = old.enable_bootstrap_user_data
    stays_valid = true
    remedy      = "The launch template gets a new version, which replaces the nodes. Choose the time."
  }

  advise {
    set         = "pre_bootstrap_user_data"
    when        = contains(["AL2023_x86_64_STANDARD", "AL2023_ARM_64_STANDARD"], coalesce(old.ami_type, call.eks_managed_node_group_defaults.ami_type, ""))
    stays_valid = true
    remedy      = "Amazon Linux 2023 no longer gets this script. Pass it in `cloudinit_pre_nodeadm`, with the type `text/x-shellscript`."
  }
}

rule "self-managed-platform" {
  since  = "20.14.0"
  why    = "A self-managed group refuses `platform`, and takes `ami_type`."
  inside = ["self_managed_node_groups.*", "self_managed_node_group_defaults"]

  remove {
    arguments = "platform"
    only_if   = is_literal(old.ami_type)
    reason    = "`ami_type` now decides that"
  }

  rewrite {
    takes     = "platform"
    only_if   = is_literal(old.platform)
    otherwise = "Set `ami_type` in its place. With `ami_id`, choose any type of that operating system, such as `BOTTLEROCKET_x86_64`."

    write {
      ami_type = lookup({ linux = "AL2_x86_64", al2023 = "AL2023_x86_64_STANDARD", bottlerocket = "BOTTLEROCKET_x86_64", windows = "WINDOWS_CORE_2022_x86_64" }, old.platform, "CUSTOM")
    }
  }
}
