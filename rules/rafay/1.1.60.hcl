# Written from the provider's source at 1.1.65. No build of it was run.
# The maps exist from 1.1.56, but until 1.1.59 they would drop `tags` and `availability_zones`.
provider  = "RafaySystems/rafay"
since     = "1.1.60"
guide     = "https://docs.rafay.co/automation/tf/migration/"
terraform = "1.0.0"

rule "node-group-maps" {
  resource = "rafay_eks_cluster"
  stage    = "cleanup"
  why      = <<-TEXT
    Node group blocks are deprecated in favour of maps keyed by name. Unlike in the guide, two settings are called
    `asg_metrics_collection6` and `kubelet_extra_config6` there; under the guide's names they would vanish.
  TEXT
  effect   = "none"
  risk     = "The state must be converted too, or the plan removes and adds every node group. Follow the steps."

  # The refresh converts both kinds of group, in every cluster of the state.
  on_manual = "edit_nothing"
  plan_env  = "TF_RAFAY_EKS_MIGRATE_TO_MAP=true"
  steps = [
    "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
    "Run `TF_RAFAY_EKS_MIGRATE_TO_MAP=true terraform apply -refresh-only` once in every workspace. It converts every EKS cluster in that state, so all must use maps, also those in remote modules.",
    "Run `terraform plan` without the variable. It should show no node group removed or added.",
  ]

  to_map "cluster_config.node_groups" {
    as  = "node_groups_map"
    key = "name"
    keys = [
      "ami", "ami_family", "asg_suspend_processes", "availability_zones", "classic_load_balancer_names",
      "cluster_dns", "cpu_credits", "desired_capacity", "disable_imdsv1", "disable_pods_imds", "ebs_optimized",
      "efa_enabled", "enable_detailed_monitoring", "instance_name", "instance_prefix", "instance_type", "labels",
      "max_pods_per_node", "max_size", "min_size", "override_bootstrap_command", "pre_bootstrap_commands",
      "private_networking", "subnet_cidr", "subnets", "tags", "target_group_arns", "version", "volume_encrypted",
      "volume_iops", "volume_kms_key_id", "volume_name", "volume_size", "volume_throughput", "volume_type",
    ]

    to_list "asg_metrics_collection" {
      as   = "asg_metrics_collection6"
      keys = ["granularity", "metrics"]
    }

    to_object "bottle_rocket" {
      keys = ["enable_admin_container", "settings"]
    }

    to_object "iam" {
      keys = [
        "attach_policy_arns", "attach_policy_v2", "instance_profile_arn", "instance_role_arn", "instance_role_name",
        "instance_role_permission_boundary",
      ]

      to_object "attach_policy" {
        keys = ["id", "version"]

        to_list "statement" {
          keys = [
            "action", "condition", "effect", "not_action", "not_principal", "not_resource", "principal", "resource",
            "sid",
          ]
        }
      }

      to_object "iam_node_group_with_addon_policies" {
        keys = [
          "alb_ingress", "app_mesh", "app_mesh_review", "auto_scaler", "cert_manager", "cloud_watch", "ebs", "efs",
          "external_dns", "fsx", "image_builder", "xray",
        ]
      }
    }

    to_object "instance_selector" {
      keys = ["cpu_architecture", "gpus", "memory", "vcpus"]
    }

    to_object "instances_distribution" {
      keys = [
        "capacity_rebalance", "instance_types", "max_price", "on_demand_base_capacity",
        "on_demand_percentage_above_base_capacity", "spot_allocation_strategy", "spot_instance_pools",
      ]
    }

    to_object "kubelet_extra_config" {
      as   = "kubelet_extra_config6"
      keys = ["eviction_hard", "feature_gates", "kube_reserved", "kube_reserved_cgroup", "system_reserved"]
    }

    to_object "placement" {
      keys = ["group"]
    }

    to_object "security_groups" {
      keys = ["attach_ids", "with_local", "with_shared"]
    }

    to_object "ssh" {
      keys = ["allow", "enable_ssm", "public_key", "public_key_name", "source_security_group_ids"]
    }

    to_list "taints" {
      keys = ["effect", "key", "value"]
    }

    to_object "update_config" {
      keys = ["max_unavaliable", "max_unavaliable_percetage"]
    }
  }

  to_map "cluster_config.managed_nodegroups" {
    as  = "managed_nodegroups_map"
    key = "name"
    keys = [
      "ami", "ami_family", "asg_suspend_processes", "availability_zones", "desired_capacity", "disable_imdsv1",
      "disable_pods_imds", "ebs_optimized", "efa_enabled", "enable_detailed_monitoring", "instance_name",
      "instance_prefix", "instance_type", "instance_types", "labels", "max_pods_per_node", "max_size", "min_size",
      "override_bootstrap_command", "pre_bootstrap_commands", "private_networking", "spot", "subnets", "tags",
      "version", "volume_encrypted", "volume_iops", "volume_kms_key_id", "volume_name", "volume_size",
      "volume_throughput", "volume_type",
    ]

    to_object "bottle_rocket" {
      keys = ["enable_admin_container", "settings"]
    }

    to_object "iam" {
      keys = [
        "attach_policy_arns", "attach_policy_v2", "instance_profile_arn", "instance_role_arn", "instance_role_name",
        "instance_role_permission_boundary",
      ]

      to_object "attach_policy" {
        keys = ["id", "version"]

        to_list "statement" {
          keys = [
            "action", "condition", "effect", "not_action", "not_principal", "not_resource", "principal", "resource",
            "sid",
          ]
        }
      }

      to_object "iam_node_group_with_addon_policies" {
        keys = [
          "alb_ingress", "app_mesh", "app_mesh_review", "auto_scaler", "cert_manager", "cloud_watch", "ebs", "efs",
          "external_dns", "fsx", "image_builder", "xray",
        ]
      }
    }

    to_object "instance_selector" {
      keys = ["cpu_architecture", "gpus", "memory", "vcpus"]
    }

    to_object "launch_template" {
      keys = ["id", "version"]
    }

    to_object "node_repair_config" {
      keys = [
        "enabled", "max_parallel_nodes_repaired_count", "max_parallel_nodes_repaired_percentage",
        "max_unhealthy_node_threshold_count", "max_unhealthy_node_threshold_percentage",
        "node_repair_config_overrides",
      ]
    }

    to_object "placement" {
      keys = ["group"]
    }

    to_object "security_groups" {
      keys = ["attach_ids", "with_local", "with_shared"]
    }

    to_object "ssh" {
      keys = ["allow", "enable_ssm", "public_key", "public_key_name", "source_security_group_ids"]
    }

    to_list "taints" {
      keys = ["effect", "key", "value"]
    }

    to_object "update_config" {
      keys = ["max_unavailable", "max_unavailable_percentage"]
    }
  }
}

rule "empty-proxy-config" {
  resource = "rafay_eks_cluster"
  stage    = "cleanup"
  why      = "The API returns nothing for an empty `proxy_config`, so it shows as a change in every plan. The guide writes it as a block; it is a map."
  effect   = "none"
  risk     = "If the state already holds `{}`, the next plan shows one change for it."

  remove {
    arguments  = "cluster.spec.proxy_config"
    only_empty = true
  }
}
