module = "terraform-aws-modules/eks/aws"
name   = "terraform-aws-eks"
since  = "21.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-21.0.md"

steps = [
  "Read the plan. No cluster, node group or launch template should be replaced or updated, apart from tags.",
  "Expect `time_sleep.this` to be replaced, the tag `terraform-aws-modules` to go, the policy for Auto Mode's tags to be destroyed where Auto Mode is off, and a rule that lets the cluster reach port 10251 of the nodes.",
  "A cluster that is created from now on has no VPC CNI, kube-proxy or CoreDNS unless `addons` lists them. An existing one keeps them.",
]

rule "empty-objects" {
  effect = "none"
  why    = "An empty object used to switch these settings off. Now only null does."

  remove {
    arguments = [
      "cluster_compute_config",
      "cluster_upgrade_policy",
      "cluster_remote_network_config",
      "cluster_zonal_shift_config",
      "outpost_config",
    ]
    only_empty = true
    reason     = "leaving it out means the same"
  }

  rewrite {
    takes = "cluster_compute_config"
    when  = shows(old.cluster_compute_config, [])

    write {
      compute_config = length(old.cluster_compute_config) > 0 ? old.cluster_compute_config : null
    }
  }

  rewrite {
    takes = "cluster_upgrade_policy"
    when  = shows(old.cluster_upgrade_policy, [])

    write {
      upgrade_policy = length(old.cluster_upgrade_policy) > 0 ? old.cluster_upgrade_policy : null
    }
  }

  rewrite {
    takes = "cluster_remote_network_config"
    when  = shows(old.cluster_remote_network_config, [])

    write {
      remote_network_config = length(old.cluster_remote_network_config) > 0 ? old.cluster_remote_network_config : null
    }
  }

  rewrite {
    takes = "cluster_zonal_shift_config"
    when  = shows(old.cluster_zonal_shift_config, [])

    write {
      zonal_shift_config = length(old.cluster_zonal_shift_config) > 0 ? old.cluster_zonal_shift_config : null
    }
  }

  advise {
    set    = "outpost_config"
    when   = shows(old.outpost_config, [])
    remedy = "Pass null in place of `{}`."
  }

  differs = ["var.{compute_config,upgrade_policy,remote_network_config,zonal_shift_config,outpost_config}"]
}

rule "encryption" {
  effect = "disrupts"
  why    = "`cluster_encryption_config` is now `encryption_config`. An empty value used to switch encryption with your own key off, and now switches it on for good."

  pin "encryption_config" {
    value = null
    when  = is_literal(old.cluster_encryption_config) && length(old.cluster_encryption_config) == 0
  }

  remove {
    arguments  = "cluster_encryption_config"
    only_empty = true
    reason     = "`encryption_config = null` says the same"
  }

  rewrite {
    takes = "cluster_encryption_config"
    when  = old.cluster_encryption_config.resources != null

    write {
      encryption_config = old.cluster_encryption_config
    }
  }

  rename "cluster_encryption_config" {
    to    = "encryption_config"
    value = length(old) > 0 ? old : null
  }
}

rule "vpc-resource-controller" {
  why    = "The cluster's role no longer gets `AmazonEKSVPCResourceController`, which security groups for pods and Windows nodes need."
  effect = "changes_access"

  moved {
    from      = "aws_iam_role_policy_attachment.this[\"AmazonEKSVPCResourceController\"]"
    to        = "aws_iam_role_policy_attachment.additional[\"AmazonEKSVPCResourceController\"]"
    otherwise = "Move the attachment from `this` to `additional` with `terraform state mv`. Otherwise the policy may end up detached."

    when = (
      !(is_literal(old.create) && !old.create) &&
      !(is_literal(old.create_iam_role) && !old.create_iam_role) &&
      !(is_literal(old.enable_security_groups_for_pods) && !old.enable_security_groups_for_pods) &&
      !(is_literal(old.cluster_compute_config.enabled) && old.cluster_compute_config.enabled) &&
      !written(old.outpost_config)
    )
  }

  # The condition is in the value, since a `when` that holds would also rewrite code that is on 21 already.
  rewrite {
    takes = "iam_role_additional_policies"

    write {
      iam_role_additional_policies = (
        !(is_literal(old.create) && !old.create) &&
        !(is_literal(old.create_iam_role) && !old.create_iam_role) &&
        !(is_literal(old.enable_security_groups_for_pods) && !old.enable_security_groups_for_pods) &&
        !(is_literal(old.cluster_compute_config.enabled) && old.cluster_compute_config.enabled) &&
        !written(old.outpost_config)
      ) ? merge(old.iam_role_additional_policies, { AmazonEKSVPCResourceController = "arn:${written(old.providers) ? "aws" : provider_data("aws_partition.partition")}:iam::aws:policy/AmazonEKSVPCResourceController" }) : old.iam_role_additional_policies
    }
  }

  pin "iam_role_additional_policies" {
    value = {
      AmazonEKSVPCResourceController = "arn:${written(old.providers) ? "aws" : provider_data("aws_partition.partition")}:iam::aws:policy/AmazonEKSVPCResourceController"
    }

    when = (
      !(is_literal(old.create) && !old.create) &&
      !(is_literal(old.create_iam_role) && !old.create_iam_role) &&
      !(is_literal(old.enable_security_groups_for_pods) && !old.enable_security_groups_for_pods) &&
      !(is_literal(old.cluster_compute_config.enabled) && old.cluster_compute_config.enabled) &&
      !written(old.outpost_config)
    )
  }

  remove {
    arguments = "enable_security_groups_for_pods"
    values    = [true, false]
    reason    = "`iam_role_additional_policies` now decides that"
    otherwise = "Delete it. Where it was false, take `AmazonEKSVPCResourceController` out of `iam_role_additional_policies`."
  }

  differs = ["aws_iam_role_policy_attachment.this"]
}

rule "bootstrap-addons" {
  why = "The module no longer has EKS install the default add-ons, and ignores the setting on an existing cluster."

  remove {
    arguments = "bootstrap_self_managed_addons"
    reason    = "it counts only when a cluster is created"
  }

  differs = ["aws_eks_cluster.this.bootstrap_self_managed_addons", "aws_eks_addon.{this,before_compute}.resolve_conflicts_on_create"]
}

rule "cluster-efa" {
  why = "The rules for EFA moved from the nodes' shared security group to one for each node group."

  remove {
    arguments = "enable_efa_support"
    values    = [false]
    reason    = "it was off"
    otherwise = "Add rules for all traffic from and to `self` to `node_security_group_additional_rules`, with the keys `ingress_all_self_efa` and `egress_all_self_efa`, until the nodes are replaced. Then delete this."
  }
}

rule "auto-mode" {
  why    = "Auto Mode now prefers the node role that the module creates to the one that you name, and sets one for an empty list of pools. Only Auto Mode gets the policy for custom tags."
  effect = "replaces"

  advise {
    set         = "cluster_compute_config"
    stays_valid = true
    remedy      = "If you name a `node_role_arn`, set `create_node_iam_role = false`. If `node_pools` is empty, leave it out. Another node role replaces the cluster."

    when = (
      (old.cluster_compute_config.node_role_arn != null && coalesce(old.create_node_iam_role, true)) ||
      length(old.cluster_compute_config.node_pools) == 0
    )
  }

  differs = ["aws_iam_policy.custom", "aws_iam_role_policy_attachment.custom"]
}

rule "renamed-inputs" {
  why = "Most inputs lost the word `cluster`."

  rename "cluster_name" { to = "name" }
  rename "cluster_version" { to = "kubernetes_version" }
  rename "cluster_enabled_log_types" { to = "enabled_log_types" }
  rename "cluster_force_update_version" { to = "force_update_version" }
  rename "cluster_compute_config" { to = "compute_config" }
  rename "cluster_upgrade_policy" { to = "upgrade_policy" }
  rename "cluster_remote_network_config" { to = "remote_network_config" }
  rename "cluster_zonal_shift_config" { to = "zonal_shift_config" }
  rename "cluster_additional_security_group_ids" { to = "additional_security_group_ids" }
  rename "cluster_endpoint_private_access" { to = "endpoint_private_access" }
  rename "cluster_endpoint_public_access" { to = "endpoint_public_access" }
  rename "cluster_endpoint_public_access_cidrs" { to = "endpoint_public_access_cidrs" }
  rename "cluster_ip_family" { to = "ip_family" }
  rename "cluster_service_ipv4_cidr" { to = "service_ipv4_cidr" }
  rename "cluster_service_ipv6_cidr" { to = "service_ipv6_cidr" }
  rename "cluster_timeouts" { to = "timeouts" }
  rename "cluster_security_group_id" { to = "security_group_id" }
  rename "cluster_security_group_name" { to = "security_group_name" }
  rename "cluster_security_group_use_name_prefix" { to = "security_group_use_name_prefix" }
  rename "cluster_security_group_description" { to = "security_group_description" }
  rename "cluster_security_group_additional_rules" { to = "security_group_additional_rules" }
  rename "cluster_security_group_tags" { to = "security_group_tags" }
  rename "cluster_encryption_policy_use_name_prefix" { to = "encryption_policy_use_name_prefix" }
  rename "cluster_encryption_policy_name" { to = "encryption_policy_name" }
  rename "cluster_encryption_policy_description" { to = "encryption_policy_description" }
  rename "cluster_encryption_policy_path" { to = "encryption_policy_path" }
  rename "cluster_encryption_policy_tags" { to = "encryption_policy_tags" }
  rename "cluster_addons" { to = "addons" }
  rename "cluster_addons_timeouts" { to = "addons_timeouts" }
  rename "cluster_identity_providers" { to = "identity_providers" }
  rename "attach_cluster_encryption_policy" { to = "attach_encryption_policy" }
  rename "create_cluster_primary_security_group_tags" { to = "create_primary_security_group_tags" }
  rename "create_cluster_security_group" { to = "create_security_group" }

  # It only passes these values on to the node groups, where they are compared.
  differs = "time_sleep.this.triggers"
}

rule "addon-versions" {
  why       = "An add-on without a version now gets the newest one, where it got the default of EKS."
  effect    = "disrupts"
  inside    = "addons.*"
  otherwise = "Give each add-on that has no `addon_version` the setting `most_recent = false`. Otherwise the apply upgrades it."

  pin "most_recent" {
    value = false
  }
}

rule "identity-provider-issuer" {
  effect = "none"
  why    = "An identity provider's `issuer_url` is now required. It was the cluster's own issuer, which Kubernetes 1.30 refuses."
  inside = "identity_providers.*"

  advise {
    unset  = "issuer_url"
    remedy = "Set it to the value in the state. Another value replaces the association."
  }
}

rule "metrics-server-rule" {
  since  = "21.7.0"
  effect = "none"
  why    = "The recommended rules now let the cluster reach port 10251 of the nodes. EC2 refuses a second rule for the same traffic."
  inside = "node_security_group_additional_rules.*"

  advise {
    set         = "from_port"
    stays_valid = true
    outcome     = "manual"
    remedy      = "Give this rule the key `ingress_cluster_10251_webhook`, with a `moved` block for its `aws_security_group_rule.node`."

    when = (
      shows(old.from_port, 10251) && shows(old.to_port, 10251) && old.source_cluster_security_group &&
      coalesce(call.node_security_group_enable_recommended_rules, true)
    )
  }

  differs = "aws_security_group_rule.node[\"ingress_cluster_10251_webhook\"]"
}
