module = "terraform-aws-modules/autoscaling/aws"
name   = "terraform-aws-autoscaling"
since  = "9.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-autoscaling/blob/master/docs/UPGRADE-9.0.md"

rule "empty-values" {
  why     = "A setting is now left out with null, and no longer with an empty value."
  differs = "var.image_id"

  remove {
    arguments = [
      "availability_zone_distribution",
      "block_device_mappings",
      "capacity_reservation_specification",
      "cpu_options",
      "credit_specification",
      "elastic_gpu_specifications",
      "elastic_inference_accelerator",
      "enclave_options",
      "hibernation_options",
      "initial_lifecycle_hooks",
      "instance_maintenance_policy",
      "instance_market_options",
      "instance_refresh",
      "instance_requirements",
      "license_specifications",
      "maintenance_options",
      "network_interfaces",
      "placement",
      "private_dns_name_options",
      "scaling_policies",
      "schedules",
      "tag_specifications",
      "traffic_source_attachments",
      "warm_pool",
    ]
    only_empty = true
  }

  rewrite {
    takes = "instance_market_options"

    write {
      instance_market_options = (
        shows(old.instance_market_options, []) ? (length(old.instance_market_options) > 0 ? old.instance_market_options : null) :
        old.instance_market_options
      )
    }
  }

  rewrite {
    takes = "instance_refresh"

    write {
      instance_refresh = (
        shows(old.instance_refresh, []) ? (length(old.instance_refresh) > 0 ? old.instance_refresh : null) :
        old.instance_refresh
      )
    }
  }

  rewrite {
    takes = "instance_requirements"

    write {
      instance_requirements = (
        shows(old.instance_requirements, []) ? (length(old.instance_requirements) > 0 ? old.instance_requirements : null) :
        old.instance_requirements
      )
    }
  }

  rewrite {
    takes = "metadata_options"

    write {
      metadata_options = (
        shows(old.metadata_options, []) ? (length(old.metadata_options) > 0 ? old.metadata_options : null) :
        old.metadata_options
      )
    }
  }

  rewrite {
    takes = "placement"

    write {
      placement = shows(old.placement, []) ? (length(old.placement) > 0 ? old.placement : null) : old.placement
    }
  }

  rewrite {
    takes = "warm_pool"

    write {
      warm_pool = shows(old.warm_pool, []) ? (length(old.warm_pool) > 0 ? old.warm_pool : null) : old.warm_pool
    }
  }
}

rule "network-interfaces" {
  why = "With an empty list of `network_interfaces`, the instances would now lose their `security_groups`."

  rewrite {
    takes = "network_interfaces"

    write {
      network_interfaces = length(old.network_interfaces) > 0 ? old.network_interfaces : null
    }
  }
}

rule "metadata-default" {
  why    = <<-EOT
    By default, new instances now require IMDSv2, with a hop limit of 1. That cuts off old SDKs, and containers.
  EOT
  effect = "disrupts"

  remove {
    arguments  = "metadata_options"
    only_empty = true
    only_if    = written(old.metadata_options)
  }

  pin "metadata_options" {
    value = null
    when  = !(is_literal(old.create_launch_template) && !old.create_launch_template)
  }
}

rule "metadata-members" {
  why       = <<-EOT
    What `metadata_options` leaves out came from the image or the account, and now is IMDSv2 with a hop limit of 1.
  EOT
  inside    = "metadata_options"
  effect    = "disrupts"
  otherwise = "Make sure that it sets `http_tokens` and `http_put_response_hop_limit`, or is null."

  advise {
    unset       = ["http_tokens", "http_put_response_hop_limit"]
    stays_valid = true
    remedy      = <<-EOT
      Set it to what your instances have. Amazon Linux 2023 has `required` and 2. Most older images have `optional`
      and 1.
    EOT
  }
}

rule "overrides" {
  why    = "The overrides of a mixed policy now lie in its `launch_template`."
  inside = "mixed_instances_policy"

  rewrite {
    takes = "override"

    write {
      launch_template {
        _copy = ["override"]
      }
    }
  }

  fill "launch_template" {
    value = {}
  }
}

rule "delete-timeout" {
  why = "`delete_timeout` is now one of the `timeouts`."

  rewrite {
    takes = "delete_timeout"

    write {
      timeouts = { delete = old.delete_timeout }
    }
  }
}

rule "switches" {
  why = "Schedules and scaling policies no longer have a switch."

  remove {
    arguments = ["create_scaling_policy", "create_schedule"]
    values    = [true]
    reason    = "that is now always so"
  }

  rewrite {
    takes = ["create_scaling_policy", "scaling_policies"]

    write {
      scaling_policies = old.create_scaling_policy ? old.scaling_policies : null
    }
  }

  rewrite {
    takes = ["create_schedule", "schedules"]

    write {
      schedules = old.create_schedule ? old.schedules : null
    }
  }
}

rule "licenses" {
  why = "`license_specifications` is now a list."

  rename "license_specifications" {
    to    = "license_specifications"
    value = [old]
  }
}

rule "metric-dimensions" {
  why    = "A custom metric now takes a list of dimensions."
  inside = "scaling_policies.*.target_tracking_configuration.customized_metric_specification"

  rename "metric_dimension" {
    to    = "metric_dimension"
    value = [old]
  }
}
