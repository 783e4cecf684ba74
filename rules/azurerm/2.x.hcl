# What the minor releases of version 2 removed, required or gave another meaning, for code that comes from version 1.
provider = "hashicorp/azurerm"

rule "netapp-export-list" {
  resource = "azurerm_netapp_volume"
  since    = "2.0.0"
  why      = "These are now lists."

  change_type {
    paths = "export_policy_rule"
    to    = "list"
  }
}

# This left in 2.0. It runs later, on the readers that `sku-block-lookup` and `api-management-sku-lookup` leave.
rule "whole-sku-lookup" {
  data  = "azurerm_{api_management,key_vault}"
  since = "2.1.0"
  why   = "The `sku` block is now `sku_name`."

  gone {
    paths  = "sku"
    remedy = "Read `sku_name`."
  }
}

rule "analysis-firewall-set" {
  resource = "azurerm_analysis_services_server"
  since    = "2.3.0"
  why      = "These are now sets, which have no order."

  change_type {
    paths = "ipv4_firewall_rule"
    to    = "set"
  }
}

rule "gateway-sets-2" {
  resource = "azurerm_application_gateway"
  since    = "2.7.0"
  why      = "These are now sets, which have no order."

  change_type {
    paths = "{frontend_port,redirect_configuration,request_routing_rule}"
    to    = "set"
  }
}

rule "network-gateway-address" {
  resource = "azurerm_virtual_network_gateway"
  since    = "2.7.0"
  until    = "4.0.0"
  why      = "A gateway now needs a public address in each IP configuration."
  effect   = "none"

  advise {
    unset  = "ip_configuration.public_ip_address_id"
    remedy = "Set it to the id that is in the state."
  }
}

rule "cdn-host-header" {
  resource = "azurerm_cdn_endpoint"
  since    = "2.7.0"
  why      = "`origin_host_header` is no longer read from Azure where it is unset."
  effect   = "changes_in_place"

  advise {
    unset       = "origin_host_header"
    stays_valid = true
    remedy      = "If the state has a value, set it."
  }
}

rule "waf-managed-rules" {
  resource = "azurerm_web_application_firewall_policy"
  since    = "2.8.0"
  why      = "A policy now needs `managed_rules`."
  effect   = "none"

  advise {
    unset  = "managed_rules"
    remedy = "Add it, with the `managed_rule_set` that Azure shows for the policy."
  }
}

rule "diagnostic-logger" {
  resource = "azurerm_api_management_diagnostic"
  since    = "2.10.0"
  why      = "A diagnostic now needs its logger."
  effect   = "none"

  advise {
    unset  = "api_management_logger_id"
    remedy = "Set it to the id of the `azurerm_api_management_logger` that it writes to."
  }
}

rule "mariadb-lookup-password" {
  data  = "azurerm_mariadb_server"
  since = "2.10.0"
  why   = "Azure never gave the password."

  gone {
    paths  = "administrator_login_password"
    remedy = "Read it from where the server got it."
  }
}

rule "app-affinity" {
  resource = "azurerm_app_service"
  since    = "2.18.0"
  why      = "`client_affinity_enabled` now defaults to false. Azure had chosen true."
  effect   = "disrupts"

  pin "client_affinity_enabled" {
    value = true
  }
}

rule "alert-criteria-set" {
  resource = "azurerm_monitor_metric_alert"
  since    = "2.19.0"
  until    = "3.24.0"
  why      = "These are now sets, which have no order."

  change_type {
    paths = "criteria"
    to    = "set"
  }
}

rule "storage-public-blobs" {
  resource = "azurerm_storage_account"
  since    = "2.20.0"
  why      = "The new `allow_blob_public_access` defaults to false. Older accounts allowed public containers."
  effect   = "changes_access"

  pin "allow_blob_public_access" {
    value = true
  }
}

rule "gateway-rule-type-case" {
  resource = "azurerm_application_gateway"
  since    = "2.23.0"
  why      = "`rule_type` is now case-sensitive."

  respell {
    paths  = "request_routing_rule.rule_type"
    values = ["Basic", "PathBasedRouting"]
  }
}

rule "function-restriction-subnet" {
  resource = "azurerm_function_app"
  since    = "2.23.0"
  why      = "An IP restriction's `subnet_id` is now `virtual_network_subnet_id`."

  rename "site_config.ip_restriction.subnet_id" {
    to = "virtual_network_subnet_id"
  }
}

rule "role-definition-id" {
  resource = "azurerm_role_definition"
  since    = "2.28.0"
  why      = "A role's `id` now ends with its scope. The id that Azure knows is `role_definition_resource_id`."
  effect   = "replaces"

  redirect "id" {
    to          = new.role_definition_resource_id
    stays_valid = true
  }
}

rule "api-management-no-identity" {
  resource = "azurerm_api_management"
  since    = "2.29.0"
  why      = "An identity of the type `None` is no longer accepted."
  effect   = "none"

  advise {
    set      = "identity.type"
    matching = "None"
    remedy   = "Delete the `identity` block."
  }
}

rule "signalr-features-set" {
  resource = "azurerm_signalr_service"
  since    = "2.34.0"
  why      = "These are now sets, which have no order."

  change_type {
    paths = "features"
    to    = "set"
  }
}

rule "aks-refused-settings" {
  resource = "azurerm_kubernetes_cluster"
  since    = "2.35.0"
  why      = "AKS no longer takes pod security policies, or taints on the first pool."
  effect   = "none"

  advise {
    set         = "enable_pod_security_policy"
    when        = old.enable_pod_security_policy
    stays_valid = true
    outcome     = "manual"
    remedy      = "Delete it, and use Azure Policy."
  }

  advise {
    set         = "default_node_pool.node_taints"
    when        = length(old.default_node_pool.node_taints) > 0
    stays_valid = true
    outcome     = "manual"
    remedy      = "Delete it. Put taints on an `azurerm_kubernetes_cluster_node_pool`, or set `only_critical_addons_enabled`."
  }
}

rule "connection-monitor-2" {
  resource = "azurerm_network_connection_monitor"
  since    = "2.36.0"
  why      = "A connection monitor now has endpoints, test configurations and test groups."
  effect   = "none"

  gone {
    paths  = ["network_watcher_name", "resource_group_name"]
    remedy = "Migrate the monitor in Azure, and name its watcher by `network_watcher_id`."
  }

  advise {
    unset  = "{endpoint,network_watcher_id,test_configuration,test_group}"
    remedy = "Write it as the migrated monitor has it."
  }
}

rule "firewall-lookup-address" {
  data  = "azurerm_firewall"
  since = "2.37.0"
  why   = "`internal_public_ip_address_id` is now `public_ip_address_id`."

  rename "ip_configuration.internal_public_ip_address_id" {
    to = "public_ip_address_id"
  }
}

rule "pool-member-lists" {
  resource = "azurerm_lb_backend_address_pool"
  since    = "2.46.0"
  why      = "These are now lists."

  change_type {
    paths = "{backend_ip_configurations,load_balancing_rules}"
    to    = "list"
  }
}

rule "cosmos-partition-key" {
  resource = "azurerm_cosmosdb_{gremlin_graph,sql_container}"
  since    = "2.57.0"
  until    = "3.0.0"
  why      = "`partition_key_path` is now required."
  effect   = "none"

  advise {
    unset  = "partition_key_path"
    remedy = "Set it to the path that is in the state. Any other replaces the container, with its data."
  }
}

rule "front-door-https" {
  resource = "azurerm_frontdoor"
  since    = "2.58.0"
  why      = "An endpoint's HTTPS settings are a resource of their own."

  remove {
    arguments = "frontend_endpoint.custom_https_provisioning_enabled"
    values    = [false]
    reason    = "it was off"
    otherwise = "Move it to an `azurerm_frontdoor_custom_https_configuration`, and import that."
  }

  gone {
    paths  = "frontend_endpoint.custom_https_configuration"
    remedy = "Move it to an `azurerm_frontdoor_custom_https_configuration`, and import that."
  }
}

rule "netapp-level-case" {
  resource = "azurerm_netapp_pool"
  since    = "2.82.0"
  why      = "`service_level` is now case-sensitive."

  respell {
    paths  = "service_level"
    values = ["Premium", "Standard", "Ultra"]
  }
}

rule "firewall-rule-port" {
  resource = "azurerm_firewall_application_rule_collection"
  since    = "2.83.0"
  why      = "A protocol's `port` is now required."
  effect   = "none"

  advise {
    unset  = "rule.protocol.port"
    remedy = "Set it to the port that is in the state."
  }
}

rule "batch-pool-lookup-outputs" {
  data  = "azurerm_batch_pool"
  since = "2.88.0"
  why   = "A look-up never went by these, which can no longer be set."

  remove {
    arguments      = ["certificate", "network_configuration", "start_task"]
    stays_readable = true
  }
}

rule "identity-sets-2" {
  resource = "azurerm_{application_gateway,container_group}"
  since    = "2.96.0"
  why      = "These are now sets, which have no order."

  change_type {
    paths = "identity.identity_ids"
    to    = "set"
  }
}

rule "gateway-identity-type" {
  resource = "azurerm_application_gateway"
  since    = "2.96.0"
  why      = "An identity's `type` is now required. Its default was the only one that a gateway can have."

  fill "identity.type" {
    value = "UserAssigned"
  }
}

rule "hub-filter-list" {
  resource = "azurerm_iothub"
  since    = "2.99.0"
  why      = "These are now lists."

  change_type {
    paths = "ip_filter_rule"
    to    = "list"
  }
}

rule "lookup-zones-2" {
  data  = "azurerm_{managed_disk,public_ip,public_ip_prefix,redis_cache}"
  since = "2.99.0"
  why   = "A look-up never went by its `zones`, which can no longer be set."

  remove {
    arguments      = "zones"
    stays_readable = true
  }
}

rule "consumer-group-lookup-location" {
  data  = "azurerm_eventhub_{authorization_rule,consumer_group}"
  since = "2.99.0"
  why   = "These have no `location` of their own."

  gone {
    paths  = "location"
    remedy = "Read that of the namespace."
  }
}

rule "api-management-new-ciphers" {
  resource = "azurerm_api_management"
  since    = "2.44.0"
  why      = "`security` has new flags for TLS ciphers. They default to false, and the next update sends that."
  effect   = "changes_access"

  advise {
    unset = [
      "security.tls_ecdhe_{ecdsa,rsa}_with_aes{128,256}_cbc_sha_ciphers_enabled",
      "security.tls_rsa_with_aes{128,256}_cbc_{sha,sha256}_ciphers_enabled",
      "security.tls_rsa_with_aes128_gcm_sha256_ciphers_enabled",
    ]
    stays_valid = true
    remedy      = "Set those to true that old clients still need."
  }
}

rule "recovery-vault-redundancy" {
  resource = "azurerm_recovery_services_vault"
  since    = "2.91.0"
  why      = "The new `storage_mode_type` defaults to `GeoRedundant`."
  effect   = "changes_in_place"
  adds     = "storage_mode_type"

  advise {
    unset       = "storage_mode_type"
    stays_valid = true
    remedy      = "If the vault was made locally redundant outside Terraform, set `LocallyRedundant`."
  }
}

rule "audit-monitoring" {
  resource = "azurerm_sql_server"
  since    = "2.50.0"
  why      = "The new `log_monitoring_enabled` defaults to true."
  effect   = "changes_in_place"
  adds     = "extended_auditing_policy.log_monitoring_enabled"

  advise {
    unset       = "extended_auditing_policy.log_monitoring_enabled"
    stays_valid = true
    remedy      = "Set it to false, unless audit events should also go to Azure Monitor."
  }
}

rule "databricks-public-access-2" {
  resource = "azurerm_databricks_workspace"
  since    = "2.71.0"
  until    = "4.0.0"
  why      = "The new `public_network_access_enabled` replaces a workspace, and is read only if Azure reports it."
  effect   = "replaces"
  adds     = "public_network_access_enabled"

  advise {
    unset       = "public_network_access_enabled"
    stays_valid = true
    remedy      = "If the plan replaces the workspace, add it to `ignore_changes`."
  }
}

rule "hub-file-names" {
  resource = "azurerm_iothub_endpoint_storage_container"
  since    = "2.89.0"
  why      = "`file_name_format` has another default."
  effect   = "changes_in_place"

  advise {
    unset       = "file_name_format"
    stays_valid = true
    remedy      = "Set it to what the state has."
  }
}

rule "connection-mode-2" {
  resource = "azurerm_virtual_network_gateway_connection"
  since    = "2.91.0"
  why      = "The new `connection_mode` replaces a connection, unless Azure reports its default."
  effect   = "replaces"
  adds     = "connection_mode"

  ignore "connection_mode" {}
}
