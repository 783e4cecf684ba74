# Checked against the builds and the source of 5.42.0 and 6.49.2. No build of google-beta was run.
provider = "hashicorp/google"
also     = "google-beta"
since    = "6.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/google/latest/docs/guides/version_6_upgrade"

steps = [
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
  {
    text    = "New resources get the label `goog-terraform-provisioned`; those that exist do not. `add_terraform_attribution_label = false` in the provider block turns that off."
    if_used = "google_*"
  },
]

rule "project-deletion" {
  resource = "google_project"
  why      = "A project's `deletion_policy` now defaults to `PREVENT`, and takes the place of `skip_delete`. `DELETE` is what a destroy used to do, and `ABANDON` what it did with `skip_delete`."
  effect   = "none"
  differs  = "deletion_policy"
  steps    = "Where a project should be safe from a destroy, change `deletion_policy` from `DELETE` to `PREVENT`."

  pin "deletion_policy" {
    value = "DELETE"
  }

  rewrite {
    takes = ["skip_delete", "deletion_policy"]

    write {
      deletion_policy = coalesce(old.deletion_policy, "DELETE") == "DELETE" && old.skip_delete ? "ABANDON" : coalesce(old.deletion_policy, "DELETE")
    }
  }

  keeps {
    when = old.skip_delete != null

    equal = (
      (old.skip_delete && old.deletion_policy != "PREVENT" ? "ABANDON" : coalesce(old.deletion_policy, "DELETE")) ==
      new.deletion_policy
    )
  }
}

rule "project-lookup-deletion" {
  data = "google_project"
  why  = "A project's `skip_delete` is gone."

  gone {
    paths  = "skip_delete"
    remedy = "Stop reading it: it was a setting of the resource, which the data source never knew."
  }
}

rule "deletion-protection-6" {
  resource = ["google_active_directory_domain", "google_cloud_run_v2_{job,service}", "google_folder"]
  why      = "Terraform now refuses to destroy or replace these resources, unless their `deletion_protection` is false."
  effect   = "none"
  adds     = ["deletion_protection"]

  advise {
    unset       = "deletion_protection"
    stays_valid = true
    remedy      = "For one that is meant to come and go, set it to false and apply that first."
  }
}

rule "redis-protection" {
  resource = "google_redis_cluster"
  why      = "A Redis cluster's `deletion_protection_enabled` is new and defaults to true, which the plan would switch on."
  effect   = "changes_in_place"
  adds     = ["deletion_protection_enabled"]
  risk     = "If protection was switched on outside Terraform, or you want it, set it to true."

  pin "deletion_protection_enabled" {
    value = false
  }
}

rule "backend-iap-enabled" {
  resource = "google_compute_{,region_}backend_service"
  why      = "An `iap` block must now say `enabled`. The block alone used to switch IAP on."
  steps    = "Taking an `iap` block away no longer switches IAP off. Set `enabled = false` for that."

  fill "iap.enabled" {
    value = true
  }
}

rule "regional-backend-defaults" {
  resource = "google_compute_region_backend_service"
  why      = "A regional backend service now drains connections for 300 seconds, and balances by `UTILIZATION`. The defaults were 0 and `CONNECTION`."
  effect   = "disrupts"

  pin "connection_draining_timeout_sec" {
    value = 0
  }

  pin "backend.balancing_mode" {
    value = "CONNECTION"
  }
}

rule "outlier-detection" {
  resource = "google_compute_{,region_}backend_service"
  why      = "The settings in `outlier_detection` have lost their defaults, so one that is left out would be cleared."
  effect   = "disrupts"

  pin "outlier_detection.{consecutive_errors,consecutive_gateway_failure,success_rate_minimum_hosts}" {
    value = 5
  }

  pin "outlier_detection.{enforcing_consecutive_errors,enforcing_success_rate,success_rate_request_volume}" {
    value = 100
  }

  pin "outlier_detection.enforcing_consecutive_gateway_failure" {
    value = 0
  }

  pin "outlier_detection.max_ejection_percent" {
    value = 10
  }

  pin "outlier_detection.success_rate_stdev_factor" {
    value = 1900
  }
}

rule "secondary-ranges" {
  resource = "google_compute_subnetwork"
  why      = "A subnetwork's `secondary_ip_range` can only be written as blocks now. An empty list used to remove all ranges, which `send_secondary_ip_range_if_empty` now does."

  rewrite {
    takes = "secondary_ip_range"
    when  = is_argument(old.secondary_ip_range)

    write {
      send_secondary_ip_range_if_empty = old.secondary_ip_range != null

      secondary_ip_range {
        _over         = old.secondary_ip_range
        range_name    = item.range_name
        ip_cidr_range = item.ip_cidr_range
      }
    }
  }

  keeps {
    equal = (old.secondary_ip_range != null) == (new.send_secondary_ip_range_if_empty == true)
  }
}

rule "instance-accelerators" {
  resource = "google_compute_instance"
  why      = "An instance's `guest_accelerator` can only be written as blocks now."
  steps    = "An empty list no longer takes an instance's accelerators away. A `guest_accelerator` block with `count = 0` does."

  rewrite {
    takes = "guest_accelerator"
    when  = is_argument(old.guest_accelerator)

    write {
      guest_accelerator {
        _over = old.guest_accelerator
        type  = item.type
        count = item.count
      }
    }
  }
}

rule "node-accelerators" {
  resource = "google_container_{cluster,node_pool}"
  why      = "A node's `guest_accelerator` and its settings can only be written as blocks now."
  effect   = "none"
  steps    = "An empty list no longer takes a node's accelerators away. A `guest_accelerator` block with `count = 0` does."

  remove {
    arguments  = "{,node_pool.}node_config.guest_accelerator.gpu_{driver_installation,sharing}_config"
    only_empty = true
  }

  advise {
    set        = "{,node_pool.}node_config.guest_accelerator.gpu_{driver_installation,sharing}_config"
    matching   = "*"
    or_unknown = true
    remedy     = "Write a block, or a `dynamic` block over the list."
  }

  rewrite "{,node_pool.}node_config" {
    takes = "guest_accelerator"
    when  = is_argument(old.guest_accelerator)

    write {
      guest_accelerator {
        _over              = old.guest_accelerator
        type               = item.type
        count              = item.count
        gpu_partition_size = lookup(item, "gpu_partition_size", null)

        gpu_driver_installation_config {
          _over              = lookup(item, "gpu_driver_installation_config", null)
          gpu_driver_version = item.gpu_driver_version
        }

        gpu_sharing_config {
          _over                      = lookup(item, "gpu_sharing_config", null)
          gpu_sharing_strategy       = item.gpu_sharing_strategy
          max_shared_clients_per_gpu = item.max_shared_clients_per_gpu
        }
      }
    }
  }
}

rule "template-overrides" {
  resource = "google_compute_instance_from_template"
  why      = "What overrides an instance's template can only be written as blocks now, so an empty list no longer takes something away."
  effect   = "none"

  advise {
    set        = ["attached_disk", "guest_accelerator", "network_interface.{access_config,alias_ip_range}", "scratch_disk", "service_account"]
    matching   = "*"
    or_unknown = true
    remedy     = "Write a block, or a `dynamic` block over the list."
  }

  remove {
    arguments  = ["attached_disk", "guest_accelerator", "network_interface.{access_config,alias_ip_range}", "scratch_disk", "service_account"]
    only_empty = true
    reason     = "an empty list is no longer allowed"
    risk       = "An instance that exists stays as it is, but a new one may get what its template has. Take it out of the template if that matters."
  }

  remove {
    arguments      = "attached_disk.disk_encryption_key_sha256"
    stays_readable = true
  }
}

rule "composer-ip-policy" {
  resource = "google_composer_environment"
  why      = "An environment's `ip_allocation_policy` can only be written as a block now."
  effect   = "none"

  remove {
    arguments  = "config.node_config.ip_allocation_policy"
    only_empty = true
  }

  advise {
    set        = "config.node_config.ip_allocation_policy"
    matching   = "*"
    or_unknown = true
    remedy     = "Write a block, or a `dynamic` block over the list."
  }
}

rule "bucket-no-age" {
  resource = "google_storage_bucket"
  why      = "A lifecycle condition no longer gets an `age` of 0 where it has none, so `no_age`, which prevented that, is gone. It also overruled an `age` beside it."

  rewrite "lifecycle_rule.condition" {
    takes = ["no_age", "age"]

    write {
      age = coalesce(old.no_age, false) ? null : old.age
    }
  }

  keeps "lifecycle_rule.condition" {
    equal = (old.no_age == true ? null : old.age) == new.age
  }
}

rule "bucket-zero-age" {
  resource = "google_storage_bucket"
  why      = "A lifecycle condition's `age = 0` is no longer sent by itself."
  effect   = "changes_in_place"

  advise {
    set         = "lifecycle_rule.condition.age"
    matching    = "0"
    stays_valid = true
    remedy      = "Add `send_age_if_zero = true`, above all where the age is the rule's only condition."
  }
}

rule "bucket-lookup-no-age" {
  data = "google_storage_bucket"
  why  = "A lifecycle condition's `no_age` is gone."

  gone {
    paths  = "lifecycle_rule.condition.no_age"
    remedy = "Stop reading it: it was a setting of the resource, which the data source never knew."
  }
}

rule "connector-size" {
  resource = "google_vpc_access_connector"
  why      = "A connector's size can be given in instances or in throughput, but no longer in both. The instances counted."
  effect   = "none"
  differs  = "{min,max}_throughput"

  remove {
    arguments = "min_throughput"
    only_if   = old.min_instances != null && old.min_throughput != null
    reason    = "`min_instances` overruled it"
  }

  remove {
    arguments = "max_throughput"
    only_if   = old.max_instances != null && old.max_throughput != null
    reason    = "`max_instances` overruled it"
  }

  advise {
    unset       = "max_instances"
    when        = old.max_throughput == null
    stays_valid = true
    remedy      = "A connector that exists stays as it is. A new one no longer gets a throughput of 200 to 300: set 2 and 3 instances for that size."
  }
}

rule "cluster-relay" {
  resource = "google_container_cluster"
  why      = "Dataplane V2's `relay_mode` is gone, and `enable_relay` must be set."

  remove {
    arguments = "monitoring_config.advanced_datapath_observability_config.relay_mode"
    values    = ["DISABLED"]
    reason    = "`enable_relay` now says that"
  }

  fill "monitoring_config.advanced_datapath_observability_config.enable_relay" {
    value = false
    when  = !written(old.relay_mode)
  }

  keeps "monitoring_config.advanced_datapath_observability_config" {
    equal = (old.enable_relay == true || coalesce(old.relay_mode, "DISABLED") != "DISABLED") == new.enable_relay
  }
}

rule "cluster-relay-load-balancer" {
  resource = "google_container_cluster"
  effect   = "changes_access"
  why      = "Dataplane V2's `relay_mode` is gone, and with it the choice of a load balancer for the relay."
  risk     = "A relay that was on stays on. If something reaches it through GKE's load balancer, put one of your own in front of it first."

  rewrite "monitoring_config.advanced_datapath_observability_config" {
    takes = ["relay_mode", "enable_relay"]

    write {
      enable_relay = old.enable_relay || coalesce(old.relay_mode, "DISABLED") != "DISABLED"
    }
  }

  keeps "monitoring_config.advanced_datapath_observability_config" {
    equal = (old.enable_relay == true || coalesce(old.relay_mode, "DISABLED") != "DISABLED") == new.enable_relay
  }
}

rule "cluster-lookup-relay" {
  data = "google_container_cluster"
  why  = "Dataplane V2's `relay_mode` is gone."

  gone {
    paths  = "monitoring_config.advanced_datapath_observability_config.relay_mode"
    remedy = "Read `enable_relay`."
  }
}

rule "alloydb-network" {
  resource = "google_alloydb_cluster"
  why      = "An AlloyDB cluster's `network` is now in `network_config`."

  rewrite {
    takes = "network"

    write {
      network_config {
        _when   = old.network != null
        network = old.network
      }
    }
  }

  redirect "network" {
    to = new.network_config[0].network
  }

  keeps {
    equal = coalesce(old.network, old.network_config.network) == new.network_config.network
  }
}

rule "bigquery-settings-6" {
  resource = "google_bigquery_{reservation,table}"
  why      = "BigQuery has no auxiliary regions for reservations any more, and a table with resource tags can always be deleted."

  remove {
    arguments = "multi_region_auxiliary"
    reason    = "the service no longer supports it"
  }

  remove {
    arguments = "allow_resource_tags_on_deletion"
    reason    = "tags no longer keep a table from being deleted; `deletion_protection` does"
  }
}

rule "integrations-client" {
  resource = "google_integrations_client"
  why      = "A client's `create_sample_workflows` is now `create_sample_integrations`, and it has a key of Google's unless `cloud_kms_config` is set."

  gone {
    paths  = ["create_sample_workflows", "provision_gmek"]
    remedy = "Delete it. Setting `create_sample_integrations` would replace the client, so do that only for a new one."
  }
}

rule "certificate-id" {
  resource = "google_compute_managed_ssl_certificate"
  why      = "A managed certificate's `certificate_id` is now only an output."
  differs  = "certificate_id"

  remove {
    arguments      = "certificate_id"
    reason         = "the service chooses the id"
    stays_readable = true
  }
}

rule "sets-6" {
  resource = "google_cloud_run_v2_{job,service}"
  data     = "google_cloud_run_v2_{job,service}"
  why      = "A Cloud Run container's `env` is now a set."

  change_type {
    paths = "template.{,template.}containers.env"
    to    = "set"
  }
}

rule "datastore-index" {
  resource = "google_datastore_index"
  why      = "Datastore indexes are now managed as Firestore indexes."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Take it out of the state, and import it as a `google_firestore_index` with `api_scope = \"DATASTORE_MODE_API\"`. Its `kind` is the `collection`, and its `properties` are `fields`."
  }
}

rule "identity-default-config" {
  resource = "google_identity_platform_project_default_config"
  why      = "A project's sign-in settings are now part of `google_identity_platform_config`."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Take it out of the state, and move its `sign_in` block to the project's `google_identity_platform_config`, which you import if there is none."
  }
}

rule "service-defaults-6" {
  resource = "google_vpc_access_connector"
  why      = "The service now chooses a connector's throughput. What exists stays as it is."
  differs  = "{min,max}_throughput"
}

rule "endpoints-6" {
  provider_block = true
  why            = "The provider no longer calls the Datastore API."

  gone {
    paths  = "datastore_custom_endpoint"
    remedy = "Set `firestore_custom_endpoint` instead."
  }
}

rule "workstation-ssh" {
  resource   = "google_workstations_workstation_config"
  checked_in = "6.0.0"
  why        = "A workstation's `disable_ssh` now defaults to true."
  effect     = "changes_access"

  pin "host.gce_instance.disable_ssh" {
    value = false
  }
}
