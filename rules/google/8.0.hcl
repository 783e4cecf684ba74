# Checked against 7.33.0 and a build of 8.0.0's release branch, and the source of both providers. No build of google-beta was run.
provider = "hashicorp/google"
also     = "google-beta"
since    = "8.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/google/latest/docs/guides/version_8_upgrade"

steps = [
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
]

rule "classic-load-balancer" {
  resource = "google_compute_{backend_service,global_forwarding_rule}"
  why      = "`load_balancing_scheme` now defaults to `EXTERNAL_MANAGED`. It was `EXTERNAL`, the classic load balancer, which cannot change its scheme without a migration."
  effect   = "disrupts"

  pin "load_balancing_scheme" {
    value = "EXTERNAL"
  }
}

rule "no-accelerators" {
  resource = "google_compute_instance{,_from_template}"
  why      = "A `guest_accelerator` with `count = 0` was ignored. It now replaces an instance that has GPUs, even those that come with its machine type. Leaving the block out keeps them."
  effect   = "replaces"

  # A `when` would also delete a 0 that was written for version 8. A `dynamic` block usually leaves 0 out itself.
  rewrite {
    takes     = "guest_accelerator"
    otherwise = "Leave the block out where its `count` is 0, with a `dynamic` block."

    write {
      guest_accelerator {
        _each = old.guest_accelerator
        _when = is_dynamic(top.guest_accelerator) || !shows(old.count, 0) || old.count != 0
        _copy = ["count", "type"]
      }
    }
  }

  keeps {
    equal = (
      [for it in old.guest_accelerator : [it.type, it.count] if it.count != 0] ==
      [for it in new.guest_accelerator : [it.type, it.count] if it.count != 0]
    )
  }
}

rule "accelerator-count" {
  resource = "google_compute_instance{,_from_template}"
  effect   = "changes_in_place"
  why      = "Setting the `count` of a `guest_accelerator` to 0 now takes the GPUs away."

  advise {
    set         = "guest_accelerator.count"
    when        = (is_dynamic(old.guest_accelerator) || !shows(old.guest_accelerator.count, 0)) && old.guest_accelerator.count == 0
    stays_valid = true
    outcome     = "note"
    remedy      = "If it can be 0 for an instance that has GPUs, leave the block out in that case, or the instance is replaced."
  }
}

rule "machine-image-accelerators" {
  resource   = "google_compute_instance_from_machine_image"
  checked_in = "7.45.0"
  why        = "A `guest_accelerator` with `count = 0` was ignored. It now replaces an instance that has GPUs from its machine image."
  effect     = "replaces"

  advise {
    set         = "guest_accelerator.count"
    when        = old.guest_accelerator.count == 0
    stays_valid = true
    remedy      = "Leave the block out where its `count` is 0."
  }
}

rule "secret-version-required" {
  resource = "google_secret_manager_secret_version"
  why      = "`secret_data_wo` now needs a `secret_data_wo_version`. Giving it one would replace the secret version, so it also goes into `ignore_changes`."
  effect   = "replaces"
  risk     = "When you next change the secret, raise the version and take it out of `ignore_changes`."
  differs  = "secret_data_wo_version"

  ignore "secret_data_wo_version" {
    when      = written(old.secret_data_wo) && !written(old.secret_data) && !written(old.secret_data_wo_version)
    otherwise = "Put it in `ignore_changes` until you next change the secret."
  }

  pin "secret_data_wo_version" {
    value = "1"
    when  = written(old.secret_data_wo) && !written(old.secret_data) && !written(old.secret_data_wo_version)
  }
}

rule "secret-version-zero" {
  resource = "google_secret_manager_secret_version"
  why      = "A `secret_data_wo_version` of 0 becomes empty in the state, so any number in the code replaces the secret version, even 0."
  effect   = "replaces"

  advise {
    set            = "secret_data_wo_version"
    when           = written(old.secret_data_wo) && shows(old.secret_data_wo_version, 0)
    unless_ignored = "secret_data_wo_version"
    stays_valid    = true
    remedy         = "Where it is 0, put it in `ignore_changes` until you next change the secret. Without that entry, the version is destroyed and written again."
  }
}

rule "secret-version-unused" {
  resource = "google_secret_manager_secret_version"
  effect   = "none"
  why      = "`secret_data_wo_version` is now refused without `secret_data_wo`. The guide leaves this out."

  remove {
    arguments = "secret_data_wo_version"
    values    = [0]
    only_if   = !written(old.secret_data_wo)
    reason    = "0 was the default"
  }

  advise {
    set         = "secret_data_wo_version"
    when        = !written(old.secret_data_wo) && old.secret_data_wo_version != 0
    stays_valid = true
    outcome     = "manual"
    remedy      = "Delete it, and put it in `ignore_changes`. Without that entry, the secret version is replaced."
  }
}

rule "secret-version-either" {
  resource = "google_secret_manager_secret_version"
  why      = "`secret_data_wo` and `secret_data_wo_version` must now be set together or not at all."
  effect   = "none"

  advise {
    set         = ["secret_data_wo_version", "secret_data_wo", "secret_data"]
    together    = true
    stays_valid = true
    remedy      = "See that the version is null wherever `secret_data_wo` is, and only there. One that was null or 0 beside `secret_data_wo` needs an entry in `ignore_changes`, or the secret version is replaced."
  }

  advise {
    set         = "secret_data_wo"
    when        = written(old.secret_data) && !written(old.secret_data_wo_version)
    stays_valid = true
    outcome     = "manual"
    remedy      = "Set the version wherever `secret_data_wo` is set, and put it in `ignore_changes`, or the secret version is replaced."
  }

  advise {
    set         = "secret_data_wo_version"
    when        = !written(old.secret_data) && shows(old.secret_data_wo_version, null)
    stays_valid = true
    outcome     = "manual"
    remedy      = "Give it a value where it is null. The secret version is then replaced, unless it is in `ignore_changes`."
  }
}

rule "write-only-versions" {
  resource = ["google_bigquery_data_transfer_config", "google_secret_manager_secret_version"]
  why      = "`secret_data_wo_version` and `secret_access_key_wo_version` are now strings. Terraform converts a number that they are set to."

  change_type {
    paths = ["secret_data_wo_version", "sensitive_params.secret_access_key_wo_version"]
    to    = "string"
  }
}

rule "transfer-key-version" {
  resource = "google_bigquery_data_transfer_config"
  why      = "A `secret_access_key_wo_version` of 0 becomes empty in the state."
  effect   = "changes_in_place"

  advise {
    set         = "sensitive_params.secret_access_key_wo_version"
    when        = shows(old.sensitive_params.secret_access_key_wo_version, 0)
    stays_valid = true
    remedy      = "Where it is 0, the first plan updates the transfer once. That is harmless."
  }
}

rule "uptime-password" {
  resource = "google_monitoring_uptime_check_config"
  why      = "An uptime check's `auth_info` must now have exactly one of `password` and `password_wo`."
  effect   = "none"

  advise {
    set         = "http_check.auth_info.password_wo"
    when        = written(old.http_check.auth_info.password) && old.http_check.auth_info.password_wo != null
    stays_valid = true
    outcome     = "manual"
    remedy      = "See that only one of the two is set. Version 7 sent only `password`."
  }

  advise {
    unset  = "http_check.auth_info.password"
    when   = !written(old.http_check.auth_info.password_wo)
    remedy = "Set the password, or delete `auth_info` if the check needs none."
  }
}

rule "cluster-components" {
  resource = "google_container_cluster"
  data     = "google_container_cluster"
  why      = "The `enable_components` of a cluster's logging and monitoring are now sets."

  change_type {
    paths = "{logging,monitoring}_config.enable_components"
    to    = "set"
  }
}

rule "attachment-sets" {
  resource = "google_compute_service_attachment"
  data     = "google_compute_service_attachment"
  why      = "A service attachment's `nat_subnets` and `consumer_reject_lists` are now sets."

  change_type {
    paths = ["consumer_reject_lists", "nat_subnets"]
    to    = "set"
  }
}

rule "framework-controls" {
  resource = "google_cloud_security_compliance_framework"
  why      = "A framework's `cloud_control_details` is now a set."

  change_type {
    paths = "cloud_control_details"
    to    = "set"
  }
}

rule "reservation-blocks" {
  resource = "google_compute_reservation"
  data     = "google_compute_reservation"
  why      = "A reservation's `reservation_block_count` is now only in its `resource_status`."

  redirect "reservation_block_count" {
    to = try(new.resource_status[0].reservation_block_count, 0)
  }
}

rule "zone-attachments" {
  resource = "google_compute_interconnect_attachment_group"
  why      = "The `attachment` of a zone in an attachment group is now `attachments`."

  rename "logical_structure.regions.metros.facilities.zones.attachment" {
    to = "attachments"
  }
}

rule "backup-lookup-type" {
  data = "google_backup_dr_{backup_plan_associations,data_source_references}"
  why  = "These data sources have no `resource_type` any more. They list everything in their `location`."

  remove {
    arguments = "resource_type"
    reason    = "the provider has ignored it since 7.12"
  }
}

rule "backup-lookup-filter" {
  data   = "google_backup_dr_{backup_plan_associations,data_source_references}"
  since  = "7.12.0"
  why    = "These data sources now ignore `resource_type`, and list everything in their `location`."
  effect = "disrupts"

  advise {
    set         = "resource_type"
    stays_valid = true
    remedy      = "Filter the list where you read it."
  }
}

rule "integrations-account-8" {
  resource = "google_integrations_client"
  why      = "An Application Integration client has no `run_as_service_account` any more."

  remove {
    arguments = "run_as_service_account"
    reason    = "it was only sent when the client was created"
    risk      = "A client that exists stays as it is. For a new one, set the account on each integration."
  }
}

rule "pool-scale-tier" {
  resource   = "google_netapp_storage_pool"
  checked_in = "7.45.0"
  why        = "In `google-beta`, a storage pool's `scale_tier` gave way to `scale_type`."

  remove {
    arguments = "scale_tier"
    values    = ["SCALE_TIER_STANDARD", "SCALE_TIER_UNSPECIFIED"]
    reason    = "that was the default"
    otherwise = "Set `scale_type` to the value that is in the state. Any other replaces the pool."
  }
}

rule "probe-header-name" {
  resource = "google_cloud_run_v2_worker_pool"
  why      = "The header of a worker pool's probe must now have a `name`."
  effect   = "none"

  advise {
    unset  = "template.containers.{liveness,startup}_probe.http_get.http_headers.name"
    remedy = "Name the header, or delete its block."
  }
}

rule "scim-claims" {
  resource = "google_iam_workforce_pool_provider_scim_tenant"
  why      = "A SCIM tenant must now have a `claim_mapping`."
  effect   = "none"

  advise {
    unset  = "claim_mapping"
    remedy = "Set it to the mapping that the tenant has."
  }
}

rule "workflow-source" {
  resource = "google_workflows_workflow"
  why      = "A workflow must now have `source_contents`."
  effect   = "none"

  advise {
    unset  = "source_contents"
    remedy = "Set it to the source that is in the state. If something else deploys the workflow, put it in `ignore_changes` too."
  }
}

rule "iap-unset" {
  resource = "google_compute_backend_service"
  until    = "8.2.0"
  why      = "In the first releases of version 8, every plan updates a backend service that has IAP settings but no `iap` block."
  effect   = "changes_in_place"

  advise {
    unset       = "iap"
    stays_valid = true
    remedy      = "If the plan takes `iap` away, try the newest 8.x, or put `iap` in `ignore_changes`."
  }
}

rule "endpoints-8" {
  provider_block = true
  why            = "The provider no longer calls the APIs for Notebooks and AI Platform."

  remove {
    arguments = "{ml_engine,notebooks}_custom_endpoint"
    reason    = "no resource uses it any more"
  }
}
