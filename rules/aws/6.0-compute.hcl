# Checked with builds of 5.100.0 and 6.46.0.
provider = "hashicorp/aws"
since    = "6.0.0"

rule "eip-domain" {
  resource = "aws_eip"
  why      = "`vpc = true` is now `domain = \"vpc\"`. Every address is in a VPC by now, so false needs no counterpart."

  rewrite {
    takes = ["vpc", "domain"]

    write {
      domain = coalesce(old.domain, coalesce(old.vpc, false) ? "vpc" : null)
    }
  }

  redirect "vpc" {
    to = new.domain == "vpc"
  }

  keeps {
    equal = (old.vpc == true || old.domain == "vpc" ? "vpc" : old.domain) == new.domain
  }
}

rule "instance-cpu-options" {
  resource = "aws_{instance,spot_instance_request}"
  why      = "The numbers of cores and threads moved into `cpu_options`."

  # The old release refused a number that was given both ways.
  rewrite {
    takes     = ["cpu_core_count", "cpu_threads_per_core", "cpu_options"]
    otherwise = "Set them only in `cpu_options`, as `core_count` and `threads_per_core`."

    write {
      cpu_options {
        _each            = old.cpu_options
        core_count       = coalesce(outer.cpu_core_count, old.core_count)
        threads_per_core = coalesce(outer.cpu_threads_per_core, old.threads_per_core)
        _copy            = ["amd_sev_snp"]
      }

      cpu_options {
        _when            = old.cpu_options == null && (old.cpu_core_count != null || old.cpu_threads_per_core != null)
        core_count       = old.cpu_core_count
        threads_per_core = old.cpu_threads_per_core
      }
    }
  }

  redirect "cpu_core_count" {
    to = new.cpu_options[0].core_count
  }

  redirect "cpu_threads_per_core" {
    to = new.cpu_options[0].threads_per_core
  }

  keeps {
    equal = [
      coalesce(old.cpu_core_count, old.cpu_options.core_count) == new.cpu_options.core_count,
      coalesce(old.cpu_threads_per_core, old.cpu_options.threads_per_core) == new.cpu_options.threads_per_core,
    ]
  }
}

rule "instance-user-data" {
  resource = "aws_{instance,spot_instance_request}"
  why      = "The state and plans held a hash of `user_data`, and now hold it in clear text."
  effect   = "none"
  differs  = "user_data"

  advise {
    set         = "user_data"
    read        = "user_data"
    stays_valid = true
    remedy      = "Keep secrets out of it, and put Base64 in `user_data_base64`. Where the hash is needed, use `sha1`."
  }
}

rule "instance-encoded-user-data" {
  resource = "aws_instance"
  why      = "`user_data` is now read back decoded. Where the code gives it in Base64, the plan changes it, which restarts or replaces the instance."
  effect   = "disrupts"

  advise {
    set            = "user_data"
    when           = calls(old.user_data, "base64encode", "base64gzip", "filebase64")
    unless_ignored = "user_data"
    stays_valid    = true
    remedy         = "Give it the text without encoding it. If it is compressed, add `user_data` to `ignore_changes`."
  }
}

rule "spot-request-arguments" {
  resource = "aws_spot_instance_request"
  why      = "AWS no longer sells Spot blocks."

  remove {
    arguments = "block_duration_minutes"
    only_if   = shows(old.block_duration_minutes, 0, null)
    reason    = "it asked for no Spot block, as far as the code shows"
    risk      = "If it can have another value, that is now ignored, and the instance can be interrupted."
    otherwise = "Delete it. If the instance must not be interrupted, make it an `aws_instance`."
  }
}

rule "image-owners" {
  data   = "aws_ami"
  why    = "Looking for the newest image without naming its owner now fails the plan, since anybody can publish an image of that name."
  effect = "none"

  advise {
    unset       = "owners"
    when        = old.most_recent && old.allow_unsafe_filter == null && !contains(old.filter[*].name, "owner-id") && !contains(old.filter[*].name, "image-id")
    stays_valid = true
    outcome     = "manual"
    remedy      = "Set `owners` to the `owner_id` that the state has for this look-up. A filter on `owner-alias` is not enough."
  }
}

rule "elastic-accelerators" {
  resource = ["aws_ecs_task_definition", "aws_launch_template", "aws_sagemaker_notebook_instance"]
  data     = "aws_ecs_task_execution"
  why      = "AWS has shut Elastic Graphics and Elastic Inference down."
  effect   = "none"

  remove {
    arguments = [
      "{accelerator_types,elastic_gpu_specifications,elastic_inference_accelerator,inference_accelerator}",
      "overrides.inference_accelerator_overrides",
    ]
    reason = "AWS has no such accelerators any more"
    risk   = "A workload that needs one must move to an instance type with a GPU or Inferentia."
  }
}

rule "elastic-accelerator-lookups" {
  data = ["aws_ecs_task_definition", "aws_launch_template"]
  why  = "AWS has shut Elastic Graphics and Elastic Inference down."

  gone {
    paths  = ["elastic_gpu_specifications", "elastic_inference_accelerator", "inference_accelerator"]
    remedy = "Delete the reference, or write `[]` for it."
  }
}

rule "addon-conflicts" {
  resource = "aws_eks_addon"
  why      = "`resolve_conflicts` is now one setting for creating and one for updating. On creation, `PRESERVE` acted as `NONE`."
  steps    = "The plan updates each EKS add-on in place, only to record the new arguments."

  rewrite {
    takes     = "resolve_conflicts"
    otherwise = "Keep only `resolve_conflicts_on_create` and `resolve_conflicts_on_update`."

    write {
      resolve_conflicts_on_create = old.resolve_conflicts == "PRESERVE" ? "NONE" : old.resolve_conflicts
      resolve_conflicts_on_update = old.resolve_conflicts
    }
  }

  redirect "resolve_conflicts" {
    to = new.resolve_conflicts_on_update
  }

  keeps {
    equal = [
      coalesce(old.resolve_conflicts_on_update, old.resolve_conflicts) == new.resolve_conflicts_on_update,
      (
        coalesce(old.resolve_conflicts_on_create, old.resolve_conflicts == "PRESERVE" ? "NONE" : old.resolve_conflicts)
        == new.resolve_conflicts_on_create
      ),
    ]
  }
}

rule "batch-environment-name" {
  resource = "aws_batch_compute_environment"
  data     = "aws_batch_compute_environment"
  why      = "`compute_environment_name` is now `name`, and its prefix `name_prefix`."

  rename "compute_environment_name" {
    to = "name"
  }

  rename "compute_environment_name_prefix" {
    to = "name_prefix"
  }
}

rule "batch-queue-order" {
  resource = "aws_batch_job_queue"
  why      = "The list `compute_environments` gave way to blocks, which carry each one's place in it."

  rewrite {
    takes = "compute_environments"

    write {
      compute_environment_order {
        _over               = old.compute_environments
        order               = key
        compute_environment = item
      }
    }
  }

  redirect "compute_environments" {
    to = new.compute_environment_order[*].compute_environment
  }

  keeps {
    equal = (
      { for position, environment in old.compute_environments : "${position}" => environment } ==
      { for entry in new.compute_environment_order : "${entry.order}" => entry.compute_environment }
    )
  }
}

rule "association-instance" {
  resource = "aws_ssm_association"
  why      = "An association now names its instance in `targets`."
  effect   = "none"
  risk     = "Check that the plan keeps the association. An update runs its document again."

  rewrite {
    takes = "instance_id"

    write {
      targets {
        key    = "InstanceIds"
        values = [old.instance_id, null] # The null is dropped, and spares a guard against null.
      }
    }
  }

  keeps {
    equal = { key = "InstanceIds", values = [old.instance_id] } == new.targets
  }
}

rule "flow-log-destination" {
  resource = "aws_flow_log"
  why      = "A flow log now names its log group by ARN, in `log_destination`."

  gone {
    paths  = "log_group_name"
    remedy = "Set `log_destination` to the log group's `arn`. That replaces the flow log, with a short gap in its records, unless `ignore_changes` has `log_destination`."
  }
}

rule "listener-mutual-authentication" {
  resource = "aws_{alb,lb}_listener"
  why      = "The settings for checking client certificates are now refused unless `mode` is `verify`."
  effect   = "none"

  advise {
    set         = "mutual_authentication.{advertise_trust_store_ca_names,trust_store_arn}"
    when        = old.mutual_authentication.mode != "verify"
    stays_valid = true
    remedy      = "Leave it and `ignore_client_certificate_expiry` out, or null, where `mode` is not `verify`."
  }
}

rule "core-network-regions" {
  resource = "aws_networkmanager_core_network"
  why      = "`base_policy_region` gave way to the list `base_policy_regions`."

  rename "base_policy_region" {
    to    = "base_policy_regions"
    value = [old]
  }

  keeps {
    equal = toset(concat(old.base_policy_region, old.base_policy_regions)) == toset(new.base_policy_regions)
  }
}

rule "peering-lookup-regions" {
  data = "aws_vpc_peering_connection"
  why  = "A peering connection's regions are now only outputs. Setting them never narrowed the search."

  remove {
    arguments      = ["region", "peer_region"]
    stays_readable = true
  }
}
