# Written from the provider's source at 1.44.0 and 2.0.0, and checked with builds of 1.44.0 and 2.99.0.
provider = "hashicorp/azurerm"
since    = "2.0.0"

rule "availability-set-managed" {
  resource = "azurerm_availability_set"
  why      = "`managed` now defaults to true."
  effect   = "replaces"

  pin "managed" {
    value = false
  }
}

rule "extension-machine" {
  resource = "azurerm_virtual_machine_extension"
  why      = "An extension now names its machine by `virtual_machine_id`."

  rewrite {
    takes     = ["virtual_machine_name", "resource_group_name", "location"]
    drops     = ["resource_group_name", "location"]
    reason    = "they follow from the machine"
    otherwise = "Set `virtual_machine_id` to the machine's id, in place of `virtual_machine_name`, `resource_group_name` and `location`."

    write {
      virtual_machine_id = sibling(old.virtual_machine_name, "azurerm_{,linux_,windows_}virtual_machine.name", "id")
    }
  }

  keeps {
    when  = old.virtual_machine_name != null
    equal = old.virtual_machine_name == new.virtual_machine_id.name
  }
}

rule "disk-case-2" {
  resource = "azurerm_managed_disk"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "storage_account_type"
    values = ["Standard_LRS", "Premium_LRS", "StandardSSD_LRS", "UltraSSD_LRS"]
  }

  respell {
    paths  = "create_option"
    values = ["Copy", "Empty", "FromImage", "Import", "Restore"]
  }
}

rule "agent-pool-profile" {
  resource = "azurerm_kubernetes_cluster"
  effect   = "replaces"
  why      = "The first `agent_pool_profile` is now `default_node_pool`, whose `type` has another default."
  risk     = "Most of a node pool's settings replace the cluster. Stop if the plan shows that."

  rewrite {
    takes     = "agent_pool_profile"
    drops     = "agent_pool_profile.os_type"
    reason    = "the first pool always runs Linux"
    only_if   = lower(coalesce(old.agent_pool_profile.os_type, "Linux")) == "linux"
    otherwise = <<-TEXT
      Write the first pool as `default_node_pool`, with `node_count` for `count` and with its `type`, which defaulted to
      `AvailabilitySet`. Import each other pool as an `azurerm_kubernetes_cluster_node_pool`.
    TEXT

    write {
      default_node_pool {
        _each = old.agent_pool_profile

        _copy = [
          "name", "vm_size", "os_disk_size_gb", "vnet_subnet_id", "max_pods", "availability_zones", "node_taints",
          "enable_auto_scaling", "min_count", "max_count", "enable_node_public_ip",
        ]
        node_count = coalesce(old.count, 1)
        type       = coalesce(old.type, "AvailabilitySet")
      }
    }
  }

  redirect "agent_pool_profile.*.count" {
    to = new.default_node_pool[0].node_count
  }

  redirect "agent_pool_profile.*.name" {
    to = new.default_node_pool[0].name
  }

  redirect "agent_pool_profile.*.vm_size" {
    to = new.default_node_pool[0].vm_size
  }

  redirect "agent_pool_profile.*.vnet_subnet_id" {
    to = new.default_node_pool[0].vnet_subnet_id
  }

  redirect "agent_pool_profile.*.fqdn" {
    to = new.fqdn
  }

  keeps {
    when = old.agent_pool_profile.name != null

    equal = [
      old.agent_pool_profile.name == new.default_node_pool.name,
      old.agent_pool_profile.vm_size == new.default_node_pool.vm_size,
      old.agent_pool_profile.count == new.default_node_pool.node_count,
      old.agent_pool_profile.type == new.default_node_pool.type,
    ]
  }
}

rule "aks-load-balancer-sku" {
  resource = "azurerm_kubernetes_cluster"
  why      = "`load_balancer_sku` now defaults to `standard`."
  effect   = "replaces"

  pin "network_profile.load_balancer_sku" {
    value = "basic"
  }
}

rule "container-port" {
  resource = "azurerm_container_group"
  why      = "A container's `port` and `protocol` are now in `ports`, and `command` is the list `commands`."

  rewrite "container" {
    takes = ["port", "protocol"]

    write {
      ports {
        _when    = old.port != null
        port     = old.port
        protocol = upper(old.protocol)
      }
    }
  }

  rename "container.command" {
    to    = "commands"
    value = split(" ", old)
  }

  keeps "container" {
    equal = [
      coalesce(old.port, old.ports.port) == new.ports.port,
      (old.command == null ? old.commands : split(" ", old.command)) == new.commands,
    ]
  }
}

rule "registry-storage-block" {
  resource = "azurerm_container_registry"
  why      = "The `storage_account` block is gone."

  remove {
    arguments = "storage_account"
  }
}

rule "plan-properties" {
  resource = "azurerm_app_service_plan"
  why      = "What was in `properties` is now at the top of the plan."

  rewrite {
    takes = "properties"

    write {
      app_service_environment_id = old.properties.app_service_environment_id
      per_site_scaling           = old.properties.per_site_scaling
      reserved                   = old.properties.reserved
    }
  }

  keeps {
    equal = [
      coalesce(old.properties.app_service_environment_id, old.app_service_environment_id) == new.app_service_environment_id,
      (old.properties.per_site_scaling == true || old.per_site_scaling == true) == (new.per_site_scaling == true),
      (old.properties.reserved == true || old.reserved == true) == (new.reserved == true),
    ]
  }
}

rule "plan-reserved" {
  resource = "azurerm_app_service_plan"
  why      = "`reserved` is no longer read from Azure where it is unset, and a Linux plan needs it."
  effect   = "disrupts"

  advise {
    unset       = "reserved"
    when        = lower(old.kind) == "linux" && !written(old.properties.reserved)
    stays_valid = true
    remedy      = "Set `reserved = true`."
  }
}

rule "app-address-ranges" {
  resource = "azurerm_app_service{,_slot}"
  why      = "An IP restriction's `ip_address` is now a CIDR range, and `subnet_mask` is gone."

  gone {
    paths  = "site_config.ip_restriction.subnet_mask"
    remedy = "Write the address and the mask as one CIDR range in `ip_address`, such as `10.0.0.0/24`."
  }
}

rule "app-single-address" {
  resource = "azurerm_{app_service,app_service_slot,function_app}"
  why      = "An IP restriction's `ip_address` is now a CIDR range."
  effect   = "changes_in_place"

  advise {
    set         = "site_config.ip_restriction.ip_address"
    matching    = "*.{[0-9],[0-9][0-9],[0-9][0-9][0-9]}"
    stays_valid = true
    remedy      = "Add the length of the prefix, which is `/32` for one address."
  }
}

rule "app-network-name" {
  resource = "azurerm_{app_service,app_service_slot,function_app}"
  why      = "`virtual_network_name` is gone from `site_config`."

  remove {
    arguments = "site_config.virtual_network_name"
    values    = [""]
    reason    = "it was empty"
    otherwise = "Delete it. To connect the app to a network, use `azurerm_app_service_virtual_network_swift_connection`."
  }
}
