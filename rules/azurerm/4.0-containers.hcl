# Checked with builds of 3.62.1 and 4.74.0, and against the provider's source at 3.117.1 and 4.74.0.
provider = "hashicorp/azurerm"
since    = "4.0.0"

rule "aks-names-4" {
  resource = "azurerm_kubernetes_cluster"
  why      = "Several arguments of a cluster have new names, and the same meaning."

  rename "default_node_pool.enable_auto_scaling" {
    to = "auto_scaling_enabled"
  }

  rename "default_node_pool.enable_host_encryption" {
    to = "host_encryption_enabled"
  }

  rename "default_node_pool.enable_node_public_ip" {
    to = "node_public_ip_enabled"
  }

  rename "automatic_channel_upgrade" {
    to = "automatic_upgrade_channel"
  }

  rename "node_os_channel_upgrade" {
    to = "node_os_upgrade_channel"
  }

  rename "network_profile.ebpf_data_plane" {
    to = "network_data_plane"
  }
}

rule "aks-pool-names-4" {
  resource = "azurerm_kubernetes_cluster_node_pool"
  data     = "azurerm_kubernetes_cluster_node_pool"
  why      = "Booleans now end in `_enabled`. Their meaning is the same."

  rename "enable_auto_scaling" {
    to = "auto_scaling_enabled"
  }

  rename "enable_node_public_ip" {
    to = "node_public_ip_enabled"
  }
}

rule "aks-pool-encryption-4" {
  resource = "azurerm_kubernetes_cluster_node_pool"
  why      = "Booleans now end in `_enabled`. Their meaning is the same."

  rename "enable_host_encryption" {
    to = "host_encryption_enabled"
  }
}

rule "aks-lookup-4" {
  data = "azurerm_kubernetes_cluster"
  why  = "Two outputs have new names, and those for the old Entra integration and for previews are gone."

  rename "agent_pool_profile.enable_auto_scaling" {
    to = "auto_scaling_enabled"
  }

  rename "agent_pool_profile.enable_node_public_ip" {
    to = "node_public_ip_enabled"
  }

  gone {
    paths  = "azure_active_directory_role_based_access_control.{client_app_id,server_app_id,managed}"
    remedy = "The integration is always managed now, and has no applications of yours. Delete what reads this."
  }

  gone {
    paths  = "storage_profile.disk_driver_version"
    remedy = "Only `v1` is left; write that instead."
  }
}

rule "aks-defaults-4" {
  resource = "azurerm_kubernetes_cluster"
  why      = "The image cleaner's interval no longer defaults to 48 hours."
  effect   = "changes_in_place"

  pin "image_cleaner_interval_hours" {
    introduced = "3.35.0"
    value      = 48
  }
}

rule "aks-local-storage-4" {
  resource = "azurerm_kubernetes_cluster"
  why      = "The autoscaler now deletes nodes whose pods use local storage, unless the code says otherwise."
  effect   = "disrupts"

  pin "auto_scaler_profile.skip_nodes_with_local_storage" {
    value = true
  }
}

rule "aks-default-pool-quota-4" {
  resource = "azurerm_kubernetes_cluster"
  why      = "`cpu_cfs_quota_enabled` now defaults to true, and changing it rebuilds the default pool."
  effect   = "replaces"
  differs  = "default_node_pool.kubelet_config.cpu_cfs_quota_enabled"

  pin "default_node_pool.kubelet_config.cpu_cfs_quota_enabled" {
    value = false
  }
}

rule "aks-pool-quota-4" {
  resource = "azurerm_kubernetes_cluster_node_pool"
  why      = "`cpu_cfs_quota_enabled` now defaults to true, and changing it rebuilds the pool."
  effect   = "replaces"
  differs  = "kubelet_config.cpu_cfs_quota_enabled"

  pin "kubelet_config.cpu_cfs_quota_enabled" {
    value = false
  }
}

rule "aks-node-upgrades-4" {
  resource = "azurerm_kubernetes_cluster"
  why      = <<-TEXT
    `node_os_upgrade_channel` now defaults to `NodeImage`, which re-images the nodes about once a week. Before, the
    cluster kept what it had.
  TEXT
  effect   = "disrupts"
  adds     = ["node_os_upgrade_channel"]

  ignore "node_os_upgrade_channel" {
    when      = coalesce(old.automatic_upgrade_channel, "none") != "node-image"
    otherwise = <<-TEXT
      Set it to what `az aks show --query autoUpgradeProfile.nodeOsUpgradeChannel` prints, or to `None` if that is
      empty.
    TEXT
  }
}

rule "aks-authorized-ranges-4" {
  resource = "azurerm_kubernetes_cluster"
  why      = "The ranges that may reach the API server moved into `api_server_access_profile`."

  rewrite {
    takes     = "api_server_authorized_ip_ranges"
    otherwise = "Set `authorized_ip_ranges` in the `api_server_access_profile` block."

    write {
      api_server_access_profile {
        _when                = length(old.api_server_authorized_ip_ranges) > 0
        authorized_ip_ranges = old.api_server_authorized_ip_ranges
      }
    }
  }

  keeps {
    equal = [
      (
        toset(coalesce(old.api_server_authorized_ip_ranges, old.api_server_access_profile.authorized_ip_ranges)) ==
        toset(new.api_server_access_profile.authorized_ip_ranges)
      ),
      (
        (length(old.api_server_authorized_ip_ranges) + length(old.api_server_access_profile) > 0) ==
        (length(new.api_server_access_profile) > 0)
      ),
    ]
  }
}

rule "aks-managed-entra-4" {
  resource = "azurerm_kubernetes_cluster"
  why      = <<-TEXT
    Only the managed Entra integration is left, and its block needs a tenant or a list of administrator groups.
  TEXT

  rewrite "azure_active_directory_role_based_access_control" {
    takes = "managed"
    when  = old.managed && old.tenant_id == null && old.admin_group_object_ids == null

    write {
      admin_group_object_ids = []
    }
  }

  rewrite "azure_active_directory_role_based_access_control" {
    takes     = "managed"
    only_if   = old.managed
    otherwise = <<-TEXT
      Switch the cluster to the managed integration while still on 3.x (`managed = true`, without the application
      ids).
    TEXT

    write {}
  }

  gone {
    paths  = "azure_active_directory_role_based_access_control.{client_app_id,server_app_id,server_app_secret}"
    remedy = <<-TEXT
      Switch the cluster to the managed integration while still on 3.x (`managed = true`, without the application
      ids).
    TEXT
  }

  keeps "azure_active_directory_role_based_access_control" {
    when  = old.managed == true
    equal = (old.managed == true ? old.admin_group_object_ids : null) == new.admin_group_object_ids
  }
}

rule "aks-unused-4" {
  resource = "azurerm_kubernetes_cluster"
  why      = "These settings of a cluster no longer reached Azure, or were refused."

  remove {
    arguments = "network_profile.docker_bridge_cidr"
    reason    = "clusters have no Docker bridge any more"
  }

  remove {
    arguments = "public_network_access_enabled"
    reason    = "late 3.x releases did not send it; `private_cluster_enabled` is what closes a cluster"
    only_if   = coalesce(old.public_network_access_enabled, true)
    otherwise = "Up to 3.70, false disabled public access. Check `private_cluster_enabled`, then delete it."
  }

  remove {
    arguments = "default_node_pool.node_taints"
    reason    = "the old provider refused any taint on the default pool"
  }

  remove {
    arguments = "enable_pod_security_policy"
    reason    = "the old provider refused to switch it on"
  }

  gone {
    paths  = "workload_autoscaler_profile.vertical_pod_autoscaler_{controlled_values,update_mode}"
    remedy = "Azure no longer reports it. Delete what reads it."
  }
}

rule "aks-previews-4" {
  resource = "azurerm_kubernetes_cluster"
  why      = "The provider now uses the stable AKS API, which lacks preview features and some old values."
  effect   = "none"

  remove {
    arguments = "default_node_pool.custom_ca_trust_enabled"
    only_if   = !coalesce(old.custom_ca_trust_enabled, false)
    reason    = "it was switched off"
    otherwise = <<-TEXT
      The provider has no such setting now. Switch it off while still on 3.x, or manage it with the `azapi` provider.
    TEXT
  }

  gone {
    paths  = "default_node_pool.message_of_the_day"
    remedy = <<-TEXT
      The provider has no such setting now. Switch it off while still on 3.x, or manage it with the `azapi` provider.
    TEXT
  }

  advise {
    set      = "default_node_pool.workload_runtime"
    matching = "KataMshvVmIsolation"
    remedy   = <<-TEXT
      The provider has no such setting now. Switch it off while still on 3.x, or manage it with the `azapi` provider.
    TEXT
  }

  advise {
    set      = "default_node_pool.os_sku"
    matching = "*Mariner"
    remedy   = "Write `AzureLinux`, its new name. Read the plan: this may rebuild the pool."
  }

  remove {
    arguments = "storage_profile.disk_driver_version"
    only_if   = coalesce(old.disk_driver_version, "v1") == "v1"
    reason    = "`v1` is the only one left"
    otherwise = <<-TEXT
      The provider has no such setting now. Switch it off while still on 3.x, or manage it with the `azapi` provider.
    TEXT
  }

  advise {
    set      = "default_node_pool.type"
    matching = "AvailabilitySet"
    remedy   = "Migrate the cluster to `VirtualMachineScaleSets` first."
  }
}

rule "aks-pool-previews-4" {
  resource = "azurerm_kubernetes_cluster_node_pool"
  why      = "The provider now uses the stable AKS API, which lacks preview features and some old values."
  effect   = "none"

  remove {
    arguments = "custom_ca_trust_enabled"
    only_if   = !coalesce(old.custom_ca_trust_enabled, false)
    reason    = "it was switched off"
    otherwise = <<-TEXT
      The provider has no such setting now. Switch it off while still on 3.x, or manage it with the `azapi` provider.
    TEXT
  }

  gone {
    paths  = "message_of_the_day"
    remedy = <<-TEXT
      The provider has no such setting now. Switch it off while still on 3.x, or manage it with the `azapi` provider.
    TEXT
  }

  advise {
    set      = "workload_runtime"
    matching = "KataMshvVmIsolation"
    remedy   = <<-TEXT
      The provider has no such setting now. Switch it off while still on 3.x, or manage it with the `azapi` provider.
    TEXT
  }

  advise {
    set      = "os_sku"
    matching = "*Mariner"
    remedy   = "Write `AzureLinux`, its new name. Read the plan: this may rebuild the pool."
  }
}

rule "aks-network-integration-4" {
  resource = "azurerm_kubernetes_cluster"
  until    = "4.46.0"
  why      = "Releases before 4.46 cannot put the API server into a virtual network."

  remove {
    arguments = "api_server_access_profile.vnet_integration_enabled"
    only_if   = !coalesce(old.vnet_integration_enabled, false)
    reason    = "it was switched off"
    otherwise = "Upgrade to 4.46 or later."
  }

  gone {
    paths  = "api_server_access_profile.subnet_id"
    remedy = "Upgrade to 4.46 or later."
  }
}

rule "aks-trusted-certificates-4" {
  resource   = "azurerm_kubernetes_cluster"
  until      = "4.36.0"
  checked_in = "3.117.1"
  why        = "Releases before 4.36 cannot give the nodes certificates to trust."

  gone {
    paths  = "custom_ca_trust_certificates_base64"
    remedy = "Upgrade to 4.36 or later."
  }
}

rule "aks-app-routing-4" {
  resource = "azurerm_kubernetes_cluster"
  why      = "Application routing now takes a list of DNS zones, which is required."

  rewrite "web_app_routing" {
    takes = "dns_zone_id"

    write {
      dns_zone_ids = compact([coalesce(old.dns_zone_id, "")])
    }
  }

  fill "web_app_routing.dns_zone_ids" {
    value = []
  }

  keeps "web_app_routing" {
    equal = old.dns_zone_id == new.dns_zone_ids
  }
}

rule "aks-required-4" {
  resource = "azurerm_kubernetes_cluster"
  why      = "A service mesh must name its revisions, and a Windows profile its password."
  effect   = "none"

  advise {
    unset  = "service_mesh_profile.revisions"
    remedy = "Set it to what `az aks show --query serviceMeshProfile.istio.revisions` prints."
  }

  advise {
    unset  = "windows_profile.admin_password"
    remedy = "Set the password that the cluster has."
  }
}

rule "registry-policies-4" {
  resource = "azurerm_container_registry"
  why      = "The policies for retention and trust are now plain arguments."
  effect   = "changes_in_place"

  rewrite {
    takes     = "retention_policy"
    otherwise = "Set `retention_policy_in_days` where the policy is enabled."

    write {
      retention_policy_in_days = (old.retention_policy.enabled || false) ? coalesce(old.retention_policy.days, 7) : null
    }
  }

  rewrite {
    takes     = "trust_policy"
    otherwise = "Set `trust_policy_enabled` instead."

    write {
      trust_policy_enabled = old.trust_policy.enabled
    }
  }

  advise {
    set    = "retention_policy.days"
    when   = shows(old.retention_policy.days, "0")
    remedy = "0 now switches the policy off. Use 1 to go on deleting untagged manifests."
  }

  remove {
    arguments  = "network_rule_set.virtual_network"
    only_empty = true
    reason     = "it was empty"
    otherwise  = "Azure has ended service endpoints for registries. Use an `azurerm_private_endpoint`."
  }

  keeps {
    equal = [
      (old.retention_policy.enabled == true ? old.retention_policy.days : null) == new.retention_policy_in_days,
      old.trust_policy.enabled == new.trust_policy_enabled,
    ]
  }
}

rule "registry-encryption-4" {
  resource = "azurerm_container_registry"
  why      = "An `encryption` block now switches encryption on by being there."
  effect   = "changes_in_place"

  remove {
    arguments = "encryption.enabled"
    only_if   = old.enabled
    reason    = "the block says so by being there"
    otherwise = "Delete `enabled`, and write the block only where it was true, as a `dynamic` one if need be."
  }

  advise {
    set         = "encryption"
    when        = !written(old.encryption.enabled)
    stays_valid = true
    outcome     = "manual"
    remedy      = "Without `enabled`, this block did nothing. Delete it."
  }
}

rule "container-group-4" {
  resource = "azurerm_container_group"
  why      = "Azure has retired GPUs for container instances, and a probe's scheme must be in lower case."

  gone {
    paths  = "container.{gpu,gpu_limit}"
    remedy = "Run the workload on a GPU node pool in AKS, or delete the block, which replaces the group."
  }

  respell {
    paths  = "container.{liveness,readiness}_probe.http_get.scheme"
    values = ["http", "https"]
  }
}

rule "container-app-domain-4" {
  resource = "azurerm_container_app"
  why      = "A custom domain is now a resource of its own."

  gone {
    paths          = "ingress.custom_domain"
    stays_readable = true
    remedy         = <<-TEXT
      Declare an `azurerm_container_app_custom_domain`, import it as `APP_ID/customDomainName/NAME`, and delete the
      block.
    TEXT
  }
}

rule "container-environment-profiles-4" {
  resource   = "azurerm_container_app_environment"
  checked_in = "3.117.1"
  until      = "4.37.0"
  why        = "The provider no longer adds the `Consumption` profile by itself."
  effect     = "disrupts"

  advise {
    set         = "workload_profile"
    when        = !contains(old.workload_profile[*].workload_profile_type, "Consumption")
    stays_valid = true
    remedy      = <<-TEXT
      If the plan takes the `Consumption` profile away, add a `workload_profile` block with that name and type.
    TEXT
  }
}

rule "container-app-lookup-4" {
  data  = "azurerm_container_app"
  since = "3.98.0"
  why   = "The secrets are now a set."

  change_type {
    paths = "secret"
    to    = "set"
  }
}

rule "container-job-names-4" {
  resource   = "azurerm_container_app_job"
  checked_in = "3.117.1"
  why        = "Two blocks now have names in the singular."

  rename "secrets" {
    to = "secret"
  }

  rename "registries" {
    to = "registry"
  }
}
