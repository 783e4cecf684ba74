module = "terraform-aws-modules/eks/aws//modules/{eks,self}-managed-node-group"
name   = "terraform-aws-eks"
since  = "21.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-21.0.md"

rule "group-module-version" {
  why = "`cluster_version` is now `kubernetes_version`."

  rename "cluster_version" { to = "kubernetes_version" }

  # These trade one way to say "not set" for another, or change only a description.
  differs = [
    "var.cluster_{name,endpoint,auth_base64,ip_family}",
    "var.{pre,post}_bootstrap_user_data",
    "var.{bootstrap_extra_args,user_data_template_path,additional_cluster_dns_ips}",
    "var.cloudinit_{pre,post}_nodeadm",
    "var.{iam_role_description,enable_efa_only,timeouts,network_interfaces,initial_lifecycle_hooks}",
    "var.remote_access",
    "var.capacity_reservation_specification",
    "var.cpu_options",
    "var.credit_specification",
    "var.enclave_options",
    "var.instance_market_options",
    "var.instance_requirements",
    "var.instance_maintenance_policy",
    "var.maintenance_options",
    "var.placement",
    "var.private_dns_name_options",
    "var.iam_role_policy_statements",
  ]
}

rule "group-module-partial-metadata" {
  why    = "What `metadata_options` leaves out was left to EC2. Now the module requires IMDSv2, with a hop limit of 1."
  effect = "disrupts"
  inside = "metadata_options"

  advise {
    unset       = ["http_endpoint", "http_put_response_hop_limit", "http_tokens"]
    stays_valid = true
    remedy      = "Set each to the value that your nodes have. Even then the launch template gets a new version, which replaces the nodes, so choose the time."
  }
}

rule "group-module-defaults" {
  why    = "Detailed monitoring is now off, the metadata hop limit is 1, and `min_size` is 1 in place of 0. A change to the launch template replaces every node."
  effect = "disrupts"

  pin "min_size" {
    value = 0
  }

  pin "enable_monitoring" {
    value = true
    when  = !(is_literal(old.create_launch_template) && !old.create_launch_template)
  }

  pin "metadata_options" {
    value = { http_put_response_hop_limit = 2 }
    when  = !(is_literal(old.create_launch_template) && !old.create_launch_template)
  }
}

rule "group-module-empty-settings" {
  why    = "An empty object used to mean that a node group's setting is not used. Now only null does."
  effect = "replaces"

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

rule "group-module-removed-settings" {
  why = "Node groups no longer have schedules, Elastic GPUs, Elastic Inference, or a choice of zone and strategy for their placement group."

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

  differs = ["aws_autoscaling_schedule.this"]
}

rule "group-module-efa" {
  why    = "A node group with EFA gets a security group of its own and other network interfaces, and no longer picks its subnets."
  effect = "replaces"

  advise {
    set         = "enable_efa_support"
    when        = old.enable_efa_support
    stays_valid = true
    remedy      = "Set `subnet_ids` to the subnets that the group has now, and `enable_efa_only = false` unless you set it. The nodes are still replaced once."
  }
}

rule "group-module-maps" {
  why = "`taints` and `block_device_mappings` took a list or a map. Now they take only a map."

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

rule "group-module-licenses" {
  why = "`license_specifications` is now a list."

  rewrite {
    takes = "license_specifications"

    write {
      license_specifications = values(old.license_specifications)
    }
  }
}
