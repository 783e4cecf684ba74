# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.0.0"

rule "aks-addons" {
  resource = "azurerm_kubernetes_cluster"
  why      = "The add-ons moved out of `addon_profile`. One that has settings is now on where its block is there."
  steps    = <<-TEXT
    An AKS add-on that was switched on outside Terraform is now switched off by the plan. Add it to the code first.
  TEXT

  rewrite {
    takes  = "addon_profile"
    drops  = "addon_profile.kube_dashboard"
    reason = "AKS has had no dashboard since Kubernetes 1.19"

    write {
      azure_policy_enabled             = old.addon_profile.azure_policy.enabled
      http_application_routing_enabled = old.addon_profile.http_application_routing.enabled
      open_service_mesh_enabled        = old.addon_profile.open_service_mesh.enabled

      aci_connector_linux {
        _when = old.addon_profile.aci_connector_linux.enabled

        subnet_name = old.addon_profile.aci_connector_linux.subnet_name
      }

      ingress_application_gateway {
        _when = old.addon_profile.ingress_application_gateway.enabled

        gateway_id   = old.addon_profile.ingress_application_gateway.gateway_id
        gateway_name = old.addon_profile.ingress_application_gateway.gateway_name
        subnet_cidr  = old.addon_profile.ingress_application_gateway.subnet_cidr
        subnet_id    = old.addon_profile.ingress_application_gateway.subnet_id
      }

      oms_agent {
        _when = old.addon_profile.oms_agent.enabled

        log_analytics_workspace_id = old.addon_profile.oms_agent.log_analytics_workspace_id
      }

      key_vault_secrets_provider {
        _when = old.addon_profile.azure_keyvault_secrets_provider.enabled

        secret_rotation_enabled  = coalesce(old.addon_profile.azure_keyvault_secrets_provider.secret_rotation_enabled, false)
        secret_rotation_interval = old.addon_profile.azure_keyvault_secrets_provider.secret_rotation_interval
      }
    }
  }

  redirect "addon_profile.*.oms_agent" {
    to = new.oms_agent
  }

  redirect "addon_profile.*.ingress_application_gateway" {
    to = new.ingress_application_gateway
  }

  redirect "addon_profile.*.azure_keyvault_secrets_provider" {
    to = new.key_vault_secrets_provider
  }

  redirect "addon_profile.*.http_application_routing.*.http_application_routing_zone_name" {
    to = new.http_application_routing_zone_name
  }

  redirect "addon_profile.*.azure_policy.*.enabled" {
    to = new.azure_policy_enabled
  }

  redirect "addon_profile.*.http_application_routing.*.enabled" {
    to = new.http_application_routing_enabled
  }

  redirect "addon_profile.*.open_service_mesh.*.enabled" {
    to = new.open_service_mesh_enabled
  }

  keeps {
    when = length(old.addon_profile) > 0

    equal = [
      old.addon_profile.azure_policy.enabled == new.azure_policy_enabled,
      old.addon_profile.http_application_routing.enabled == new.http_application_routing_enabled,
      old.addon_profile.open_service_mesh.enabled == new.open_service_mesh_enabled,
      (
        [for addon in old.addon_profile.aci_connector_linux : addon.subnet_name if addon.enabled] ==
        new.aci_connector_linux.subnet_name
      ),
      (
        [for addon in old.addon_profile.oms_agent : addon.log_analytics_workspace_id if addon.enabled] ==
        new.oms_agent.log_analytics_workspace_id
      ),
      (
        [for addon in old.addon_profile.ingress_application_gateway : [addon.gateway_id, addon.gateway_name, addon.subnet_cidr, addon.subnet_id] if addon.enabled] ==
        [for addon in new.ingress_application_gateway : [addon.gateway_id, addon.gateway_name, addon.subnet_cidr, addon.subnet_id]]
      ),
      (
        [for addon in old.addon_profile.azure_keyvault_secrets_provider : [addon.secret_rotation_enabled, addon.secret_rotation_interval] if addon.enabled] ==
        [for addon in new.key_vault_secrets_provider : [addon.secret_rotation_enabled, addon.secret_rotation_interval]]
      ),
    ]
  }
}

rule "aks-access-control" {
  resource = "azurerm_kubernetes_cluster"
  why      = <<-TEXT
    `role_based_access_control` is now the switch `role_based_access_control_enabled` and the block
    `azure_active_directory_role_based_access_control`.
  TEXT

  rewrite {
    takes = "role_based_access_control"

    write {
      role_based_access_control_enabled = old.role_based_access_control.enabled

      azure_active_directory_role_based_access_control {
        _each = old.role_based_access_control.azure_active_directory
        _copy = ["managed", "tenant_id", "admin_group_object_ids", "azure_rbac_enabled", "client_app_id", "server_app_id", "server_app_secret"]
      }
    }
  }

  redirect "role_based_access_control.*.enabled" {
    to = new.role_based_access_control_enabled
  }

  redirect "role_based_access_control.*.azure_active_directory" {
    to = new.azure_active_directory_role_based_access_control
  }

  keeps {
    when = length(old.role_based_access_control) > 0

    equal = [
      old.role_based_access_control.enabled == new.role_based_access_control_enabled,
      (
        length(old.role_based_access_control.azure_active_directory) ==
        length(new.azure_active_directory_role_based_access_control)
      ),
      (
        old.role_based_access_control.azure_active_directory.managed ==
        new.azure_active_directory_role_based_access_control.managed
      ),
      (
        old.role_based_access_control.azure_active_directory.tenant_id ==
        new.azure_active_directory_role_based_access_control.tenant_id
      ),
      (
        old.role_based_access_control.azure_active_directory.admin_group_object_ids ==
        new.azure_active_directory_role_based_access_control.admin_group_object_ids
      ),
      (
        old.role_based_access_control.azure_active_directory.azure_rbac_enabled ==
        new.azure_active_directory_role_based_access_control.azure_rbac_enabled
      ),
      (
        old.role_based_access_control.azure_active_directory.client_app_id ==
        new.azure_active_directory_role_based_access_control.client_app_id
      ),
      (
        old.role_based_access_control.azure_active_directory.server_app_id ==
        new.azure_active_directory_role_based_access_control.server_app_id
      ),
      (
        old.role_based_access_control.azure_active_directory.server_app_secret ==
        new.azure_active_directory_role_based_access_control.server_app_secret
      ),
    ]
  }
}

rule "aks-access-default" {
  resource = "azurerm_kubernetes_cluster"
  why      = <<-TEXT
    Role-based access control is now on unless the code says otherwise, and turning it on replaces the cluster. Most
    2.x releases made clusters without it.
  TEXT
  effect   = "replaces"

  ignore "role_based_access_control_enabled" {
    when      = old.role_based_access_control == null
    otherwise = "Set it to what `az aks show --query enableRbac` prints, before any apply."
  }
}

rule "aks-names-3" {
  resource = "azurerm_kubernetes_cluster"
  why      = <<-TEXT
    `availability_zones` is now `zones`, `private_link_enabled` is `private_cluster_enabled`, and the identity is
    given in the list `identity_ids`.
  TEXT

  rename "default_node_pool.availability_zones" {
    to = "zones"
  }

  rename "private_link_enabled" {
    to = "private_cluster_enabled"
  }

  rename "identity.user_assigned_identity_id" {
    to    = "identity_ids"
    value = [old]
  }

  redirect "identity.*.user_assigned_identity_id" {
    to = one(new.identity[0].identity_ids)
  }

  keeps "identity" {
    equal = toset(old.user_assigned_identity_id) == toset(new.identity_ids)
  }
}

rule "aks-lookup-3" {
  data = "azurerm_kubernetes_cluster"
  why  = "The cluster's look-up has the resource's new names."

  redirect "addon_profile.*.oms_agent" {
    to = new.oms_agent
  }

  redirect "addon_profile.*.ingress_application_gateway" {
    to = new.ingress_application_gateway
  }

  redirect "addon_profile.*.azure_keyvault_secrets_provider" {
    to = new.key_vault_secrets_provider
  }

  redirect "addon_profile.*.http_application_routing.*.http_application_routing_zone_name" {
    to = new.http_application_routing_zone_name
  }

  redirect "addon_profile.*.azure_policy.*.enabled" {
    to = new.azure_policy_enabled
  }

  redirect "addon_profile.*.http_application_routing.*.enabled" {
    to = new.http_application_routing_enabled
  }

  redirect "addon_profile.*.open_service_mesh.*.enabled" {
    to = new.open_service_mesh_enabled
  }

  redirect "role_based_access_control.*.enabled" {
    to = new.role_based_access_control_enabled
  }

  redirect "role_based_access_control.*.azure_active_directory" {
    to = new.azure_active_directory_role_based_access_control
  }

  rename "agent_pool_profile.availability_zones" {
    to = "zones"
  }

  redirect "private_link_enabled" {
    to = new.private_cluster_enabled
  }

  redirect "identity.*.user_assigned_identity_id" {
    to = one(new.identity[0].identity_ids)
  }
}

rule "node-pool-zones" {
  resource = "azurerm_kubernetes_cluster_node_pool"
  data     = "azurerm_kubernetes_cluster_node_pool"
  why      = "`availability_zones` is now `zones`."

  rename "availability_zones" {
    to = "zones"
  }
}

rule "registry-sku" {
  resource = "azurerm_container_registry"
  why      = "Classic registries, which kept their images in a storage account, are retired, and `sku` is required."
  effect   = "none"

  advise {
    unset  = "sku"
    remedy = "Set `sku` to what `az acr show --query sku.name` prints: `Basic`, `Standard` or `Premium`."
  }

  advise {
    set      = "sku"
    matching = "[Cc]lassic"
    remedy   = "Use what `az acr show --query sku.name` prints: `Basic`, `Standard` or `Premium`."
  }
}

rule "registry-storage" {
  resource = "azurerm_container_registry"
  data     = "azurerm_container_registry"
  why      = "Only Classic registries, which are retired, had a storage account."

  remove {
    arguments = "storage_account_id"
    reason    = "Azure no longer has such a setting"
  }
}

rule "registry-replicas" {
  resource = "azurerm_container_registry"
  why      = "Each replica of a registry is now a `georeplications` block."
  effect   = "none"
  risk     = "The blocks are a list. If the plan shows them changing places, sort them by location."

  rewrite {
    takes = "georeplication_locations"

    write {
      georeplications {
        _over = old.georeplication_locations

        location = item
      }
    }
  }

  keeps {
    equal = (
      [for it in coalesce(old.georeplication_locations, old.georeplications.location) : { location = it }] ==
      [for it in new.georeplications : { location = it.location }]
    )
  }
}

rule "single-zone" {
  resource = ["azurerm_managed_disk", "azurerm_dedicated_host_group"]
  why      = "`zones`, which held at most one, is now `zone`."

  rewrite {
    takes = "zones"

    write {
      zone = old.zones == null ? null : (length(old.zones) > 0 ? old.zones[0] : null)
    }
  }

  redirect "zones" {
    to = compact([new.zone])
  }

  keeps {
    equal = old.zones == new.zone
  }
}

rule "machine-zone" {
  resource = "azurerm_{linux,windows}_virtual_machine"
  why      = "A machine's `zone` is no longer filled in from Azure, and a difference replaces the machine."
  effect   = "replaces"

  advise {
    unset       = "zone"
    when        = old.virtual_machine_scale_set_id != null
    stays_valid = true
    remedy      = "If its scale set put it in a zone, set `zone` to that one, or add it to `ignore_changes`."
  }
}

rule "ultra-disk-limits" {
  resource = "azurerm_{linux,orchestrated,windows}_virtual_machine_scale_set"
  why      = "The limits of an Ultra SSD now say so in their names."

  rename "data_disk.disk_iops_read_write" {
    to = "ultra_ssd_disk_iops_read_write"
  }

  rename "data_disk.disk_mbps_read_write" {
    to = "ultra_ssd_disk_mbps_read_write"
  }
}

rule "batch-start-task" {
  resource = "azurerm_batch_pool"
  data     = "azurerm_batch_pool"
  why      = "Two settings of a pool's start task have new names."

  rename "start_task.environment" {
    to = "common_environment_properties"
  }

  rename "start_task.max_task_retry_count" {
    to = "task_retry_maximum"
  }
}

rule "host-pool-registration" {
  resource = "azurerm_virtual_desktop_host_pool"
  why      = "A host pool's registration token is a resource of its own."

  gone {
    paths  = "registration_info"
    remedy = <<-TEXT
      Declare an `azurerm_virtual_desktop_host_pool_registration_info` with `hostpool_id` and `expiration_date`, and
      read its `token`.
    TEXT
  }
}

rule "function-storage" {
  resource = "azurerm_function_app"
  why      = "A function app names its storage account and key apart."
  effect   = "none"

  rewrite {
    takes     = "storage_connection_string"
    otherwise = "Set `storage_account_name` and `storage_account_access_key`, and delete the connection string."

    write {
      storage_account_name       = sibling(old.storage_connection_string, "azurerm_storage_account.primary_connection_string", "name")
      storage_account_access_key = sibling(old.storage_connection_string, "azurerm_storage_account.primary_connection_string", "primary_access_key")
    }
  }

  advise {
    unset  = ["storage_account_name", "storage_account_access_key"]
    when   = !written(old.storage_connection_string)
    remedy = "Set `storage_account_name` and `storage_account_access_key`."
  }
}

rule "function-affinity" {
  resource = "azurerm_function_app{,_slot}"
  why      = "Function apps have no client affinity."

  remove {
    arguments = "client_affinity_enabled"
    reason    = "Azure no longer has such a setting"
  }
}

rule "function-master-key" {
  data = "azurerm_function_app_host_keys"
  why  = "`master_key` is now `primary_key`."

  redirect "master_key" {
    to = new.primary_key
  }
}

rule "identity-sets" {
  resource = ["azurerm_app_service{,_slot}", "azurerm_data_factory", "azurerm_function_app{,_slot}"]
  why      = "`identity_ids` is now a set."

  change_type {
    paths = "identity.identity_ids"
    to    = "set"
  }
}

rule "identity-none" {
  resource = ["azurerm_app_service{,_slot}", "azurerm_function_app{,_slot}"]
  why      = "Having no identity is now said by leaving the block out."
  effect   = "none"

  advise {
    set      = "identity.type"
    matching = "[Nn]one"
    remedy   = "Delete the `identity` block."
  }
}

rule "remote-debugging-3" {
  resource = "azurerm_app_service{,_slot}"
  why      = "Azure no longer debugs with Visual Studio before 2017."
  effect   = "none"

  advise {
    set      = "site_config.remote_debugging_version"
    matching = "VS201[235]"
    remedy   = "Use `VS2019`, or delete it."
  }
}

rule "certificate-environment" {
  resource = "azurerm_app_service_certificate"
  why      = "A certificate's App Service Environment now follows from its plan."

  gone {
    paths          = "hosting_environment_profile_id"
    remedy         = "Set `app_service_plan_id` to a plan in that environment."
    stays_readable = true
  }
}

rule "environment-settings" {
  resource = "azurerm_app_service_environment"
  why      = <<-TEXT
    `user_whitelisted_ip_ranges` is now `allowed_user_ip_cidrs`, and the resource group, which was that of the
    subnet, must be named.
  TEXT

  rename "user_whitelisted_ip_ranges" {
    to = "allowed_user_ip_cidrs"
  }

  fill "resource_group_name" {
    value = split("/", old.subnet_id)[4]
  }

  keeps {
    equal = coalesce(old.resource_group_name, split("/", old.subnet_id)[4]) == new.resource_group_name
  }
}

rule "spring-quota" {
  resource = "azurerm_spring_cloud_java_deployment"
  why      = "A deployment's size is now the block `quota`."

  rewrite {
    takes = ["cpu", "memory_in_gb"]

    write {
      quota {
        cpu    = tostring(old.cpu)
        memory = "${old.memory_in_gb}Gi"
      }
    }
  }

  keeps {
    equal = [
      old.cpu == new.quota.cpu,
      old.memory_in_gb == trimsuffix(new.quota.memory, "Gi"),
    ]
  }
}

rule "spring-tracing" {
  resource = "azurerm_spring_cloud_service"
  why      = "Tracing takes a connection string."

  gone {
    paths  = "trace.instrumentation_key"
    remedy = "Set `connection_string` to that of the Application Insights resource."
  }
}

rule "service-fabric-mesh" {
  resource = "azurerm_service_fabric_mesh_{application,local_network,secret,secret_value}"
  why      = "Azure has retired Service Fabric Mesh."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Run the containers on `azurerm_container_group` or AKS. Delete the block, and take it out of the state with
      `terraform state rm`.
    TEXT
  }
}

rule "dev-spaces" {
  resource = "azurerm_devspace_controller"
  why      = "Azure has retired Dev Spaces."
  effect   = "none"

  advise {
    declared = true
    remedy   = "It has no successor in Azure. Delete the block, and take it out of the state with `terraform state rm`."
  }
}

rule "disks-pool" {
  resource = "azurerm_storage_disks_pool"
  why      = "The type has another name."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Declare `azurerm_disk_pool`, which version 4 no longer has, instead. Then take the old resource out of the state
      with `terraform state rm`, and import the new one by the same Azure id.
    TEXT
  }
}
