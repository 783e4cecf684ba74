# Checked with builds of 3.62.1 and 4.74.0, and against the provider's source at 3.117.1 and 4.74.0.
provider = "hashicorp/azurerm"
since    = "4.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/azurerm/latest/docs/guides/4.0-upgrade-guide"
steps = [
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
  {
    text    = "Destroying a Log Analytics workspace now only soft-deletes it. For the old way, set `permanently_delete_on_destroy` under `features`."
    if_used = "azurerm_log_analytics_workspace"
  },
]

recommended "4.2.0" {
  why = "Earlier releases cannot read a Cosmos DB account's `ip_range_filter` from a state that 3.x wrote."
}

rule "subscription-id-4" {
  provider_block = true
  until          = "4.60.0"
  why            = <<-TEXT
    The provider does not fall back on the subscription that is active in the Azure CLI. Later releases do so again.
  TEXT
  effect         = "none"

  advise {
    unset       = "subscription_id"
    stays_valid = true
    remedy      = "Set `subscription_id`, or `ARM_SUBSCRIPTION_ID` wherever Terraform runs."
  }
}

rule "update-timeouts-4" {
  resource = [
    "azurerm_active_directory_domain_service_replica_set",
    "azurerm_api_management_gateway_api",
    "azurerm_api_management_group_user",
    "azurerm_api_management_product_api",
    "azurerm_api_management_product_group",
    "azurerm_api_management_product_tag",
    "azurerm_app_service_custom_hostname_binding",
    "azurerm_app_service_public_certificate",
    "azurerm_application_insights_api_key",
    "azurerm_automation_job_schedule",
    "azurerm_backup_container_storage_account",
    "azurerm_cdn_frontdoor_rule_set",
    "azurerm_data_protection_backup_policy_blob_storage",
    "azurerm_data_protection_backup_policy_disk",
    "azurerm_data_protection_backup_policy_postgresql",
    "azurerm_express_route_circuit_authorization",
    "azurerm_express_route_port_authorization",
    "azurerm_iothub_consumer_group",
    "azurerm_kusto_cluster_principal_assignment",
    "azurerm_log_analytics_saved_search",
    "azurerm_machine_learning_inference_cluster",
    "azurerm_marketplace_agreement",
    "azurerm_monitor_private_link_scoped_service",
    "azurerm_mssql_outbound_firewall_rule",
    "azurerm_mysql_flexible_database",
    "azurerm_netapp_snapshot",
    "azurerm_network_interface_application_gateway_backend_address_pool_association",
    "azurerm_network_interface_application_security_group_association",
    "azurerm_network_interface_backend_address_pool_association",
    "azurerm_network_interface_nat_rule_association",
    "azurerm_network_interface_security_group_association",
    "azurerm_network_packet_capture",
    "azurerm_postgresql_configuration",
    "azurerm_postgresql_database",
    "azurerm_postgresql_firewall_rule",
    "azurerm_postgresql_flexible_server_active_directory_administrator",
    "azurerm_redis_linked_server",
    "azurerm_role_assignment",
    "azurerm_site_recovery_fabric",
    "azurerm_site_recovery_network_mapping",
    "azurerm_site_recovery_protection_container",
    "azurerm_static_site_custom_domain",
    "azurerm_subnet_nat_gateway_association",
    "azurerm_subnet_network_security_group_association",
    "azurerm_subnet_route_table_association",
    "azurerm_virtual_desktop_workspace_application_group_association",
  ]
  since = "3.82.0"
  why   = "These types are never updated in place, and have lost their timeout for it."

  remove {
    arguments = "timeouts.update"
    reason    = "the type has no update to wait for"
  }
}

rule "lock-update-timeout" {
  resource = "azurerm_management_lock"
  since    = "3.75.0"
  why      = "This type is never updated in place, and has lost its timeout for it."

  remove {
    arguments = "timeouts.update"
    reason    = "the type has no update to wait for"
  }
}

rule "hub-bgp-update-timeout" {
  resource = "azurerm_virtual_hub_bgp_connection"
  since    = "4.68.0"
  why      = "This type is never updated in place, and has lost its timeout for it."

  remove {
    arguments = "timeouts.update"
    reason    = "the type has no update to wait for"
  }
}

rule "lookup-inputs-4" {
  data  = "azurerm_eventgrid_{domain,topic}"
  since = "3.68.0"
  why   = "These arguments played no part in the search, and are only outputs now."

  remove {
    arguments      = ["tags", "inbound_ip_rule", "public_network_access_enabled"]
    stays_readable = true
  }
}

rule "ddos-lookup-tags" {
  data  = "azurerm_network_ddos_protection_plan"
  since = "3.81.0"
  why   = "`tags` played no part in the search, and are only an output now."

  remove {
    arguments      = "tags"
    stays_readable = true
  }
}

rule "batch-lookup-encryption" {
  data  = "azurerm_batch_account"
  since = "3.102.0"
  why   = "`encryption` played no part in the search, and is only an output now."

  remove {
    arguments      = "encryption"
    stays_readable = true
  }
}

rule "logic-app-lookup-tags" {
  data  = "azurerm_logic_app_standard"
  since = "4.12.0"
  why   = "`tags` played no part in the search, and are only an output now."

  remove {
    arguments      = "tags"
    stays_readable = true
  }
}

rule "logic-app-lookup-site" {
  data  = "azurerm_logic_app_standard"
  since = "4.40.0"
  why   = "`site_config` played no part in the search, and is only an output now."

  remove {
    arguments      = "site_config"
    stays_readable = true
  }
}

rule "sensitive-outputs-4" {
  resource = "azurerm_communication_service"
  since    = "3.112.0"
  why      = "The keys and connection strings are now marked as sensitive."
  effect   = "none"

  advise {
    read        = "{primary,secondary}_{key,connection_string}"
    stays_valid = true
    remedy      = "An output of the root module that shows it needs `sensitive = true`."
  }
}

rule "sensitive-hub-keys" {
  resource = "azurerm_notification_hub_authorization_rule"
  since    = "3.107.0"
  why      = "The keys are now marked as sensitive."
  effect   = "none"

  advise {
    read        = "{primary,secondary}_access_key"
    stays_valid = true
    remedy      = "An output of the root module that shows it needs `sensitive = true`."
  }
}

rule "sensitive-registry-password" {
  data   = "azurerm_container_registry"
  since  = "4.58.0"
  why    = "The administrator's password is now marked as sensitive."
  effect = "none"

  advise {
    read        = "admin_password"
    stays_valid = true
    remedy      = "An output of the root module that shows it needs `sensitive = true`."
  }
}
