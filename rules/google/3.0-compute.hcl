# Checked against the builds and the source of 2.18.1 and 3.90.0. No build of google-beta was run.
provider = "hashicorp/google"
also     = "google-beta"
since    = "3.0.0"

rule "group-version" {
  resource = "google_compute_{,region_}instance_group_manager"
  why      = "A group manager's `instance_template` is now in a `version` block."
  steps    = "A new template no longer recreates a zonal group's instances by itself. Add an `update_policy` of the type `PROACTIVE` where it should."

  rewrite {
    takes = "instance_template"

    write {
      version {
        instance_template = old.instance_template
      }
    }
  }

  redirect "instance_template" {
    to = new.version[0].instance_template
  }

  keeps {
    when  = old.instance_template != null
    equal = old.instance_template == new.version.instance_template
  }
}

rule "group-update-strategy" {
  resource = "google_compute_instance_group_manager"
  why      = "A group manager's `update_strategy` gave way to `update_policy`. Without a policy, a new template leaves running instances alone."

  remove {
    arguments = "update_strategy"
    only_if   = old.update_strategy == "NONE" || old.update_strategy == "ROLLING_UPDATE"
    reason    = "with this value it did not recreate instances"
    otherwise = "Write an `update_policy` with `type = \"PROACTIVE\"` and `minimal_action = \"REPLACE\"`. That at once replaces instances which run an older template."
  }
}

rule "flow-logs" {
  resource = "google_compute_subnetwork"
  until    = "6.26.0"
  why      = "A subnetwork's `enable_flow_logs` is gone. Flow logs are on where there is a `log_config`."

  remove {
    arguments = "enable_flow_logs"
    only_if   = old.log_config && old.enable_flow_logs
    reason    = "`log_config` switches the logs on"
  }

  rewrite {
    takes     = "enable_flow_logs"
    only_if   = old.log_config == null
    otherwise = "Delete it. On version 2, false switched the logs off: there, drop `log_config` too."

    write {
      log_config {
        _when                = old.enable_flow_logs
        aggregation_interval = "INTERVAL_5_SEC"
        flow_sampling        = 0.5
        metadata             = "INCLUDE_ALL_METADATA"
      }
    }
  }

  redirect "enable_flow_logs" {
    to = length(new.log_config) > 0
  }

  keeps {
    when = length(old.log_config) == 0

    equal = (
      (old.enable_flow_logs == true ? ["INTERVAL_5_SEC", 0.5, "INCLUDE_ALL_METADATA"] : []) ==
      concat(new.log_config.aggregation_interval, new.log_config.flow_sampling, new.log_config.metadata)
    )
  }
}

rule "legacy-network" {
  resource = "google_compute_network"
  why      = "A network's `ipv4_range` is gone, since legacy networks can no longer be created."

  gone {
    paths  = "ipv4_range"
    remedy = "Delete it and keep `auto_create_subnetworks = false`. The network stays, but one that is created anew needs subnetworks."
  }
}

rule "peering-routes" {
  resource = "google_compute_network_peering"
  why      = "A peering's `auto_create_routes` is gone."

  remove {
    arguments = "auto_create_routes"
    reason    = "the service always creates the routes"
  }
}

rule "forwarding-ip-version" {
  resource = "google_compute_forwarding_rule"
  until    = "4.78.0"
  why      = "A regional forwarding rule has no `ip_version` before 4.78."

  remove {
    arguments = "ip_version"
    reason    = "regional rules did not use it"
  }
}

rule "template-disk-key" {
  resource = "google_compute_instance_template"
  until    = "6.33.0"
  why      = "A template disk's `disk_encryption_key` must now name a key."
  effect   = "none"

  advise {
    unset  = "disk.disk_encryption_key.kms_key_self_link"
    remedy = "Delete the empty block."
  }
}

rule "template-scheduling" {
  resource = "google_compute_instance_template"
  why      = "A template's own `automatic_restart` and `on_host_maintenance`, which version 2 refused, are gone."

  gone {
    paths  = ["automatic_restart", "on_host_maintenance"]
    remedy = "Set it in the `scheduling` block."
  }
}

rule "instance-disk" {
  resource = "google_compute_instance"
  data     = "google_compute_instance"
  why      = "An instance's `disk` block, which version 2 refused, is gone."

  gone {
    paths  = "disk"
    remedy = "Use `boot_disk`, `attached_disk` or `scratch_disk`."
  }
}

rule "snapshot-source-hash" {
  resource = "google_compute_snapshot"
  why      = "A snapshot does not show the hash of its disk's key."

  gone {
    paths  = "source_disk_encryption_key_sha256"
    remedy = "Read `disk_encryption_key[0].sha256` of the disk."
  }
}

rule "cluster-location" {
  resource = "google_container_{cluster,node_pool}"
  data     = "google_container_{cluster,engine_versions}"
  why      = "In GKE, `zone` and `region` are now `location`."

  rewrite {
    takes     = ["zone", "region", "location"]
    only_if   = !(shows(old.location, "") && (written(old.region) || written(old.zone))) && !(shows(old.region, "") && written(old.zone))
    otherwise = "Set `location` to the first of `location`, `region` and `zone` that is not empty."

    write {
      location = coalesce(old.location, old.region, old.zone)
    }
  }

  redirect "{zone,region}" {
    to = new.location
  }

  keeps {
    equal = coalesce(old.location, old.region, old.zone) == new.location
  }
}

rule "cluster-node-locations" {
  resource = "google_container_cluster"
  data     = "google_container_cluster"
  why      = "A cluster's `additional_zones` is now `node_locations`."
  differs  = "node_locations"

  rename "additional_zones" {
    to = "node_locations"
  }
}

rule "cluster-ip-aliases" {
  resource = "google_container_cluster"
  why      = "A cluster with an `ip_allocation_policy` now always uses IP aliases, and the provider no longer has GKE create its subnetwork."

  remove {
    arguments = "ip_allocation_policy.use_ip_aliases"
    only_if   = coalesce(old.use_ip_aliases, true)
    reason    = "the block alone says that now"
    otherwise = "Where it is false, leave out the whole `ip_allocation_policy`, or the cluster is replaced. Otherwise delete only this argument."
  }

  remove {
    arguments = "ip_allocation_policy.create_subnetwork"
    only_if   = !coalesce(old.create_subnetwork, false)
    reason    = "it was off"
    otherwise = "Import the subnetwork that GKE created as a `google_compute_subnetwork`, and name it in the cluster's `subnetwork`."
  }

  gone {
    paths  = "ip_allocation_policy.{node_ipv4_cidr_block,subnetwork_name}"
    remedy = "Import the subnetwork that GKE created as a `google_compute_subnetwork`, and name it in the cluster's `subnetwork`."
  }
}

rule "cluster-pod-range" {
  resource = "google_container_cluster"
  why      = "A cluster's `cluster_ipv4_cidr` and `ip_allocation_policy` now exclude each other."
  effect   = "none"

  advise {
    set         = ["cluster_ipv4_cidr", "ip_allocation_policy"]
    together    = true
    when        = old.cluster_ipv4_cidr != null
    stays_valid = true
    outcome     = "manual"
    remedy      = "Give the range as `cluster_ipv4_cidr_block` in `ip_allocation_policy`, or delete it if the block names a secondary range."
  }
}

rule "cluster-dashboard" {
  resource = "google_container_cluster"
  why      = "GKE has no Kubernetes dashboard add-on any more."

  remove {
    arguments = "addons_config.kubernetes_dashboard"
    reason    = "GKE has dropped the add-on"
  }
}

rule "cluster-switches" {
  resource = "google_container_cluster"
  why      = "A cluster's add-ons must now say `disabled`, and its `network_policy` must say `enabled`. Both were false if left out."

  fill "addons_config.{horizontal_pod_autoscaling,http_load_balancing,network_policy_config}.disabled" {
    value = false
  }

  fill "network_policy.enabled" {
    value = false
  }
}

rule "cluster-private-endpoint" {
  resource = "google_container_cluster"
  until    = "4.45.0"
  why      = "A private cluster must now say `enable_private_endpoint`. It was false if left out."

  fill "private_cluster_config.enable_private_endpoint" {
    value = false
  }
}

rule "beta-sandbox" {
  resource = "google_container_{cluster,node_pool}"
  until    = "7.22.0"
  why      = "Before 7.22, a node's `sandbox_config` is only in `google-beta`."

  switch_provider "google-beta" {
    set = "{,node_pool.}node_config.sandbox_config"
  }
}

rule "cluster-lookup-3" {
  data   = "google_container_cluster"
  why    = "The data source loses what the cluster lost."
  effect = "none"

  gone {
    paths  = ["addons_config.kubernetes_dashboard", "ip_allocation_policy.{create_subnetwork,node_ipv4_cidr_block,subnetwork_name,use_ip_aliases}"]
    remedy = "Read `subnetwork` for the nodes' subnetwork, and `networking_mode` for IP aliases. The dashboard is gone from GKE."
  }

  advise {
    read        = "{,node_pool.*.}node_config.*.sandbox_config"
    stays_valid = true
    outcome     = "manual"
    remedy      = "Before 7.22, read it through `google-beta`."
  }
}

rule "cluster-monitoring" {
  resource = "google_container_cluster"
  until    = "3.26.0"
  why      = "Before 3.26, a cluster that names no `logging_service` and `monitoring_service` is moved to those for Kubernetes."
  effect   = "disrupts"

  advise {
    unset       = ["logging_service", "monitoring_service"]
    stays_valid = true
    remedy      = "Set both to the values that are in the state, or aim at 3.26 or later."
  }
}

rule "beta-cluster-switches" {
  resource   = "google_container_cluster"
  checked_in = "3.90.0"
  why        = "The add-ons for Istio and Cloud Run no longer default to `disabled = false`, nor a release channel to `UNSPECIFIED`."

  fill "addons_config.{cloudrun,istio}_config.disabled" {
    value = false
  }

  fill "release_channel.channel" {
    value = "UNSPECIFIED"
  }
}

rule "run-template" {
  resource   = "google_cloud_run_service"
  checked_in = "3.90.0"
  why        = "A Cloud Run service's `spec` is now inside `template`."

  rewrite {
    takes = "spec"

    write {
      template {
        _copy = ["spec"]
      }
    }
  }

  keeps {
    equal = old.spec == new.template.spec
  }
}

rule "composer-ip-aliases" {
  resource = "google_composer_environment"
  why      = "An environment's `ip_allocation_policy` no longer has `use_ip_aliases` on by default."
  effect   = "replaces"

  pin "config.node_config.ip_allocation_policy.use_ip_aliases" {
    value = true
  }
}
