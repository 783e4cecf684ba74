# Defaults that changed on an argument which existed already, or that the provider stopped leaving to Azure.
# Each release comes from the provider's source at its tags.
provider = "hashicorp/azurerm"

rule "flow-log-location" {
  resource = "azurerm_network_watcher_flow_log"
  since    = "3.0.0"
  until    = "3.23.0"
  why      = "Releases before 3.23 replace a flow log that does not name its `location`."
  effect   = "replaces"

  advise {
    unset       = "location"
    stays_valid = true
    remedy      = "Set it to the location of the network watcher, or upgrade to 3.23 or later."
  }
}

rule "gateway-private-frontend" {
  resource = "azurerm_application_gateway"
  since    = "3.1.0"
  why      = "A private frontend's address and its allocation are no longer filled in from Azure."
  effect   = "disrupts"

  advise {
    unset = "frontend_ip_configuration.{private_ip_address,private_ip_address_allocation}"
    when = (
      length(compact(old.frontend_ip_configuration[*].subnet_id)) > 0 &&
      !contains(old.frontend_ip_configuration[*].private_ip_address_allocation, "Static")
    )
    stays_valid = true
    remedy      = "If the plan changes the private frontend, set the address that is in the state, and `Static`."
  }
}

rule "sql-license" {
  resource = "azurerm_mssql_database"
  since    = "3.6.0"
  until    = "3.22.0"
  why      = "Releases from 3.6 to 3.21 plan to take away the `license_type` that Azure gave a vCore database."
  effect   = "changes_in_place"

  advise {
    unset       = "license_type"
    when        = contains(["GP", "BC", "HS"], split("_", old.sku_name)[0])
    stays_valid = true
    remedy      = "Set the value that is in the state, or upgrade to 3.22 or later."
  }
}

rule "hsm-purge" {
  resource = "azurerm_key_vault_managed_hardware_security_module"
  since    = "3.10.0"
  why      = "Destroying a managed HSM now purges it with its keys, where it could be recovered."
  effect   = "loses_data"

  advise {
    declared    = true
    when        = !coalesce(old.purge_protection_enabled, false)
    stays_valid = true
    remedy      = <<-TEXT
      To keep it recoverable, set `purge_soft_deleted_hardware_security_modules_on_destroy = false` in the provider's
      `features.key_vault`.
    TEXT
  }
}

rule "app-configuration-purge" {
  resource = "azurerm_app_configuration"
  since    = "3.27.0"
  why      = "Destroying a standard configuration store now purges it, where it could be recovered."
  effect   = "loses_data"

  advise {
    declared    = true
    when        = old.sku == "standard"
    stays_valid = true
    remedy      = <<-TEXT
      To keep it recoverable, set `purge_soft_delete_on_destroy = false` in the provider's `features.app_configuration`.
    TEXT
  }
}

rule "connection-network" {
  resource   = "azurerm_app_service_connection"
  since      = "3.27.0"
  checked_in = "3.26.0"
  why        = "`vnet_solution` no longer defaults to `privateLink`."
  effect     = "changes_access"

  pin "vnet_solution" {
    value = "privateLink"
  }
}

rule "diagnostic-destination" {
  resource = "azurerm_monitor_diagnostic_setting"
  since    = "3.40.0"
  until    = "3.45.0"
  why      = "Releases from 3.40 to 3.44 default `log_analytics_destination_type` to `AzureDiagnostics`."
  effect   = "disrupts"

  advise {
    unset       = "log_analytics_destination_type"
    stays_valid = true
    remedy      = "Upgrade to 3.45 or later, or put it into `ignore_changes`."
  }
}

rule "postgres-password-login" {
  resource   = "azurerm_postgresql_flexible_server"
  since      = "3.42.0"
  checked_in = "3.41.0"
  why        = "An `authentication` block now allows passwords by default. Before, it switched them off."
  effect     = "changes_access"

  pin "authentication.password_auth_enabled" {
    value      = false
    introduced = "3.33.0"
  }
}

rule "update-schedule-enabled" {
  resource = "azurerm_automation_software_update_configuration"
  since    = "3.63.0"
  why      = "A schedule is now switched on by default. Before, it was sent as switched off."
  effect   = "disrupts"

  pin "schedule.is_enabled" {
    value = false
  }
}

rule "function-package-setting" {
  resource = "azurerm_linux_function_app{,_slot}"
  since    = "3.97.0"
  why      = <<-TEXT
    The provider now removes a `WEBSITE_RUN_FROM_PACKAGE` that a deployment set, and the app then has no code to run.
  TEXT
  effect   = "disrupts"

  ignore "app_settings" {
    key       = "WEBSITE_RUN_FROM_PACKAGE"
    when      = !written(old.site_config.application_stack.docker)
    otherwise = <<-TEXT
      If another tool deploys the code, put `app_settings["WEBSITE_RUN_FROM_PACKAGE"]` into `ignore_changes`.
    TEXT
  }
}

rule "api-connection-name" {
  resource = "azurerm_api_connection"
  since    = "4.0.0"
  until    = "4.22.0"
  why      = "Releases before 4.22 default `display_name` to `Service Bus`, and changing it replaces the connection."
  effect   = "replaces"

  advise {
    unset       = "display_name"
    stays_valid = true
    remedy      = "Set the name that is in the state, or upgrade to 4.22 or later."
  }
}

rule "iot-central-template" {
  resource = "azurerm_iotcentral_application"
  since    = "4.0.0"
  why      = "`template` now defaults to `iotc-pnp-preview@1.0.0`, and changing it replaces the application. Before, Azure chose."
  effect   = "replaces"

  ignore "template" {}
}

rule "basic-queue-lifetime" {
  resource = "azurerm_servicebus_queue"
  since    = "4.0.0"
  until    = "4.2.0"
  why      = "Releases before 4.2 give messages an unbounded lifetime by default, which a Basic namespace does not allow."
  effect   = "changes_in_place"

  advise {
    unset       = "default_message_ttl"
    stays_valid = true
    remedy      = "In a Basic namespace, set the value that is in the state, or upgrade to 4.2 or later."
  }
}

rule "endpoint-priority" {
  resource = "azurerm_traffic_manager_{azure,external}_endpoint"
  since    = "4.0.0"
  until    = "4.10.0"
  why      = "Releases before 4.10 give each endpoint the priority 1, which only one in a profile may have."
  effect   = "disrupts"

  advise {
    unset       = "priority"
    stays_valid = true
    remedy      = "Set the priority that is in the state, or upgrade to 4.10 or later."
  }
}

rule "nested-endpoint-priority" {
  resource = "azurerm_traffic_manager_nested_endpoint"
  since    = "4.0.0"
  until    = "4.26.0"
  why      = "Releases before 4.26 give each endpoint the priority 1, which only one in a profile may have."
  effect   = "disrupts"

  advise {
    unset       = "priority"
    stays_valid = true
    remedy      = "Set the priority that is in the state, or upgrade to 4.26 or later."
  }
}

rule "netapp-network-features" {
  resource = "azurerm_netapp_volume"
  since    = "4.0.0"
  until    = "4.15.0"
  why      = "Releases before 4.15 default `network_features` to `Basic`. Before, a volume kept what it had."
  effect   = "disrupts"

  advise {
    unset       = "network_features"
    stays_valid = true
    remedy      = "Set the value that is in the state, or upgrade to 4.15 or later."
  }
}

rule "redis-version" {
  resource = "azurerm_redis_cache"
  since    = "4.0.0"
  why      = "`redis_version` now defaults to 6. Before, a cache kept the one that Azure gave it."
  effect   = "changes_in_place"

  advise {
    unset       = "redis_version"
    stays_valid = true
    remedy      = "Compare with the plan. If it changes this, set the major version that is in the state."
  }
}

rule "flow-log-version" {
  resource = "azurerm_network_watcher_flow_log"
  since    = "4.0.0"
  why      = "The log format's `version` now defaults to 1. Before, Azure chose."
  effect   = "changes_in_place"

  advise {
    unset       = "version"
    stays_valid = true
    remedy      = "If the state has 2, set that."
  }
}

rule "connection-monitor-workspace" {
  resource = "azurerm_network_connection_monitor"
  since    = "4.0.0"
  why      = "A monitor without `output_workspace_resource_ids` no longer keeps a workspace that Azure gave it."
  effect   = "changes_in_place"

  advise {
    unset       = "output_workspace_resource_ids"
    stays_valid = true
    remedy      = "Compare with the plan. If it changes this, set the value that is in the state."
  }
}

rule "recovery-update-login" {
  resource = "azurerm_site_recovery_protection_container_mapping"
  since    = "4.0.0"
  why      = "Automatic updates now sign in with the automation account's identity by default. Before, Azure chose."
  effect   = "changes_in_place"

  advise {
    unset       = "automatic_update.authentication_type"
    stays_valid = true
    remedy      = "Compare with the plan. If it changes this, set the value that is in the state."
  }
}

rule "scale-in-block" {
  resource = "azurerm_{linux,windows}_virtual_machine_scale_set"
  since    = "4.0.0"
  why      = "A scale set without a `scale_in` block no longer keeps the one that Azure reports, so each plan may update it."
  effect   = "changes_in_place"

  advise {
    unset       = "scale_in"
    when        = !written(old.scale_in_policy)
    stays_valid = true
    remedy      = "If the plan removes the block, add it with the values that are in the state."
  }
}

rule "frontdoor-override-3" {
  resource   = "azurerm_cdn_frontdoor_rule"
  checked_in = "3.28.0"
  since      = "3.29.0"
  why        = "A route override lost three defaults. The provider still sends them and reads them back, so each plan would show a change."
  effect     = "changes_in_place"

  pin "actions.route_configuration_override_action.cache_behavior" {
    value = "HonorOrigin"
  }

  pin "actions.route_configuration_override_action.query_string_caching_behavior" {
    value = "IgnoreQueryString"
    when  = old.cache_behavior != "Disabled"
  }

  pin "actions.route_configuration_override_action.forwarding_protocol" {
    value = "MatchRequest"
    when  = old.cdn_frontdoor_origin_group_id != null
  }
}
