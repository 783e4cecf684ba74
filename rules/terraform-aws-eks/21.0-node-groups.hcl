module = "terraform-aws-modules/eks/aws"
name   = "terraform-aws-eks"
since  = "21.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-21.0.md"

# These rules run before those of 21.0.hcl, so the call's inputs still have their old names. They work on each group and
# on the defaults, and the last one hands the defaults to the groups.

rule "node-group-version" {
  why       = "A node group's `cluster_version` is now `kubernetes_version`. The old name is ignored, which would upgrade the nodes."
  inside    = ["{eks,self}_managed_node_groups.*", "{eks,self}_managed_node_group_defaults"]
  otherwise = "In each group, rename `cluster_version` to `kubernetes_version`, give `taints` and `block_device_mappings` as maps, and set `ami_type` to the value in the state. The module ignores `platform`, `schedules` and every other key that it does not declare."

  rename "cluster_version" { to = "kubernetes_version" }
}

rule "node-group-platform" {
  why    = "`platform` is gone. `ami_type` chooses the form of the user data."
  inside = ["eks_managed_node_groups.*", "eks_managed_node_group_defaults"]

  remove {
    arguments = "platform"
    only_if   = coalesce(old.ami_type, call.eks_managed_node_group_defaults.ami_type) != null && !shows(old.ami_type, "CUSTOM", null)
    reason    = "`ami_type` overruled it"
  }

  remove {
    arguments = "platform"
    values    = ["linux"]
    only_if   = call.eks_managed_node_group_defaults.platform == null || call.eks_managed_node_group_defaults.platform == "linux"
    reason    = "that was the default"
  }

  # With an AMI of your own, `ami_type` chooses only the form of the user data.
  rewrite {
    takes     = "platform"
    only_if   = is_literal(old.platform) && old.ami_id != null && !shows(old.ami_id, "", null)
    otherwise = "Delete `platform`, and set `ami_type` to the type in the state. With `ami_id`, choose any type of that operating system."

    write {
      ami_type = lookup({ linux = "AL2_x86_64", al2023 = "AL2023_x86_64_STANDARD", bottlerocket = "BOTTLEROCKET_x86_64", windows = "WINDOWS_CORE_2022_x86_64" }, old.platform, "CUSTOM")
    }
  }
}

rule "node-group-custom-ami" {
  why    = "A node group with its own AMI got the user data for Amazon Linux 2. The default is now that for Amazon Linux 2023."
  effect = "disrupts"
  risk   = "This is right if `ami_id` is not empty. Otherwise, set `ami_type` to the value in the state."
  inside = ["eks_managed_node_groups.*", "eks_managed_node_group_defaults"]

  pin "ami_type" {
    value = "AL2_x86_64"
    when  = written(old.ami_id) && !shows(old.ami_id, "", null) && is_literal(call.eks_managed_node_group_defaults.ami_type == null) && call.eks_managed_node_group_defaults.ami_type == null
  }
}

# The next rules pin into the defaults. That way, a group's own setting wins even where the code does not show it.
rule "node-group-defaults" {
  why    = "Node groups have other defaults, each of which would replace their nodes."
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

rule "managed-ami" {
  why    = "A managed node group now follows the newest AMI release, which replaces its nodes whenever there is one. Its default type is Amazon Linux 2023, where EKS chose Amazon Linux 2 before Kubernetes 1.30."
  effect = "replaces"
  inside = "eks_managed_node_group_defaults"

  pin "ami_type" {
    value = "AL2_x86_64"
    when  = is_literal(call.cluster_version) && contains(["1.21", "1.22", "1.23", "1.24", "1.25", "1.26", "1.27", "1.28", "1.29"], tostring(call.cluster_version))
  }

  pin "use_latest_ami_release_version" {
    value = false
  }
}

# EKS has no Amazon Linux 2 from Kubernetes 1.33 on.
rule "managed-ami-unknown" {
  why    = "EKS chose the AMI type of a group that set none, by the version of Kubernetes at the time. The module now chooses `AL2023_x86_64_STANDARD`."
  effect = "replaces"
  inside = "eks_managed_node_groups.*"

  advise {
    unset       = "ami_type"
    stays_valid = true
    remedy      = "Set `ami_type` to the value in the state of the `aws_eks_node_group`. EKS chose `AL2_x86_64` for a group that was created before Kubernetes 1.30, and any other type replaces the group."

    when = (
      call.eks_managed_node_group_defaults.ami_type == null &&
      !contains(["1.33", "1.34", "1.35", "1.36"], tostring(coalesce(old.kubernetes_version, call.eks_managed_node_group_defaults.kubernetes_version, call.cluster_version, "")))
    )
  }
}

rule "self-managed-defaults" {
  why    = "A self-managed group now runs Amazon Linux 2023 by default, and its `min_size` is 1 in place of 0."
  effect = "disrupts"
  inside = "self_managed_node_group_defaults"

  pin "ami_type" {
    value = "AL2_x86_64"
  }

  pin "min_size" {
    value = 0
  }
}

rule "node-group-partial-metadata" {
  why    = "What `metadata_options` leaves out was left to EC2. Now the module requires IMDSv2, with a hop limit of 1."
  effect = "disrupts"
  inside = ["{eks,self}_managed_node_groups.*.metadata_options", "{eks,self}_managed_node_group_defaults.metadata_options"]

  advise {
    unset       = ["http_endpoint", "http_put_response_hop_limit", "http_tokens"]
    stays_valid = true
    remedy      = "Set each to the value that your nodes have. Even then the launch template gets a new version, which replaces the nodes, so choose the time."
  }
}

rule "node-group-launch-template" {
  why    = "Detailed monitoring is now off, and the metadata hop limit is 1, which keeps pods from the node's role. A change to the launch template replaces every node."
  effect = "disrupts"
  inside = "{eks,self}_managed_node_group_defaults"

  pin "enable_monitoring" {
    value = true
  }

  pin "metadata_options" {
    value = { http_put_response_hop_limit = 2 }
  }
}

rule "node-group-empty-settings" {
  why    = "An empty object used to mean that a node group's setting is not used. Now only null does."
  effect = "replaces"
  inside = ["{eks,self}_managed_node_groups.*", "{eks,self}_managed_node_group_defaults"]

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Where a setting such as `remote_access`, `placement` or `cpu_options` can be `{}` or `[]`, pass null in its place. An empty one changes the launch template, or replaces the node group."

    when = (
      shows(old.remote_access, []) ||
      shows(old.capacity_reservation_specification, []) ||
      shows(old.cpu_options, []) ||
      shows(old.credit_specification, []) ||
      shows(old.enclave_options, []) ||
      shows(old.instance_market_options, []) ||
      shows(old.instance_requirements, []) ||
      shows(old.instance_maintenance_policy, []) ||
      shows(old.maintenance_options, []) ||
      shows(old.placement, []) ||
      shows(old.private_dns_name_options, []) ||
      shows(old.iam_role_policy_statements, [])
    )
  }
}

rule "node-group-removed-settings" {
  why    = "Node groups no longer have schedules, Elastic GPUs, Elastic Inference, or a choice of zone and strategy for their placement group."
  inside = ["{eks,self}_managed_node_groups.*", "{eks,self}_managed_node_group_defaults"]

  remove {
    arguments = ["create_schedule", "schedules"]
    only_if   = old.schedules == null || length(old.schedules) == 0
    reason    = "there is no schedule"
    otherwise = "The schedules would be destroyed. Declare each as an `aws_autoscaling_schedule`, and keep it with a `moved` block."
  }

  remove {
    arguments  = ["elastic_gpu_specifications", "elastic_inference_accelerator"]
    only_empty = true
    otherwise  = "AWS has retired this service. Delete the setting, which replaces the nodes."
  }

  remove {
    arguments = "placement_group_strategy"
    values    = ["cluster"]
    reason    = "the strategy is now always `cluster`"
    otherwise = "Declare the `aws_placement_group` yourself, keep it with a `moved` block, and name it in `placement.group_name`."
  }

  gone {
    paths  = "placement_group_az"
    remedy = "List only the subnets of that zone in `subnet_ids`. Any other subnet replaces a managed node group."
  }

  differs = ["module.{eks,self}_managed_node_group.aws_autoscaling_schedule.this"]
}

rule "node-group-efa" {
  why    = "A node group with EFA gets a security group of its own and other network interfaces, and no longer picks its subnets."
  effect = "replaces"
  inside = ["{eks,self}_managed_node_groups.*", "{eks,self}_managed_node_group_defaults"]

  advise {
    set         = "enable_efa_support"
    when        = old.enable_efa_support
    stays_valid = true
    remedy      = "Set `subnet_ids` to the subnets that the group has now, and `enable_efa_only = false` unless you set it. The nodes are still replaced once."
  }
}

rule "node-group-maps" {
  why    = "`taints` and `block_device_mappings` took a list or a map. Now they take only a map."
  inside = ["{eks,self}_managed_node_groups.*", "{eks,self}_managed_node_group_defaults"]

  # In a node group, an empty value overrules the defaults, so it must stay.
  rewrite {
    takes = "taints"
    when  = is_literal(old.taints) && shows(old.taints, [])

    write {
      taints = {}
    }
  }

  regroup "taints" {
    when = is_list(old.taints)
  }

  regroup "block_device_mappings" {
    when = is_list(old.block_device_mappings)
  }
}

rule "node-group-licenses" {
  why    = "`license_specifications` is now a list."
  inside = ["{eks,self}_managed_node_groups.*", "{eks,self}_managed_node_group_defaults"]

  rewrite {
    takes = "license_specifications"

    write {
      license_specifications = values(old.license_specifications)
    }
  }
}

rule "node-policy-conditions" {
  why = "A policy statement's `conditions` are now `condition`. The old name is ignored, which would widen the policy."
  inside = [
    "{eks,self}_managed_node_groups.*.iam_role_policy_statements.*",
    "{eks,self}_managed_node_group_defaults.iam_role_policy_statements.*",
    "fargate_profiles.*.iam_role_policy_statements.*",
    "fargate_profile_defaults.iam_role_policy_statements.*",
  ]

  rename "conditions" { to = "condition" }
}

rule "self-managed-settings" {
  why    = "Self-managed groups lost the settings that EKS does not support, and `delete_timeout` is now `timeouts.delete`."
  inside = ["self_managed_node_groups.*", "self_managed_node_group_defaults"]

  rewrite {
    takes = "delete_timeout"

    write {
      timeouts {
        delete = old.delete_timeout
      }
    }
  }

  remove {
    arguments = ["min_elb_capacity", "wait_for_elb_capacity", "wait_for_capacity_timeout"]
    reason    = "it only set how long Terraform waits"
  }

  remove {
    arguments  = ["hibernation_options", "warm_pool"]
    only_empty = true
    otherwise  = "The module no longer supports this, and would take it away. To keep it, call `//modules/self-managed-node-group` at `~> 20.0` from a root module on aws 5, or declare the group yourself."
  }

  remove {
    arguments  = "target_group_arns"
    only_empty = true
    otherwise  = "Attach each target group with an `aws_autoscaling_traffic_source_attachment`, and delete this."
  }

  gone {
    paths  = ["default_cooldown", "force_delete_warm_pool", "service_linked_role_arn"]
    remedy = "Delete it. An existing group keeps its cooldown and its role, and a new one gets the defaults of AWS."
  }
}

rule "self-managed-mixed-instances" {
  why    = "The `override` of a mixed instances policy is now inside `launch_template`, which is required."
  inside = ["self_managed_node_groups.*.mixed_instances_policy", "self_managed_node_group_defaults.mixed_instances_policy"]

  rewrite {
    takes = "override"

    write {
      launch_template {
        override = old.override
      }
    }
  }

  fill "launch_template" {
    value = {}
  }
}

rule "unread-defaults" {
  why    = "The module never took `name` or `create` from the defaults. In a group, they would replace or destroy it."
  inside = ["{eks,self}_managed_node_group_defaults", "fargate_profile_defaults"]

  remove {
    arguments = ["create", "name"]
    reason    = "the module never read it there"
  }
}

rule "spread-defaults" {
  why = "The inputs that held defaults for node groups and Fargate profiles are gone."

  spread "eks_managed_node_group_defaults" { into = "eks_managed_node_groups" }
  spread "self_managed_node_group_defaults" { into = "self_managed_node_groups" }
  spread "fargate_profile_defaults" { into = "fargate_profiles" }

  # `null` and `{}` both mean that there are none.
  differs = ["var.{eks,self}_managed_node_groups", "var.fargate_profiles"]
}
