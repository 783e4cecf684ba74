# Defaults of databases, analytics and management that are new or changed from 4.75 on, to no effect on what exists.
provider = "hashicorp/azurerm"

harmless "data-service-default-5" {
  why = "Older releases left it to Azure, which chose this value, and the provider reads it back."

  added = {
    "azurerm_network_manager_connectivity_configuration.connected_group_address_overlap_enabled" = true
    "azurerm_network_manager_connectivity_configuration.connected_group_private_endpoints_scale" = "Standard"
    "azurerm_network_manager_connectivity_configuration.peering_enforcement_enabled"             = false
  }
}

harmless "data-off-unless-set-5" {
  why = <<-TEXT
    Azure leaves these off in a resource that was created without them. Only what was switched on outside Terraform, or
    by code that has since been deleted, is switched off.
  TEXT

  no_longer_computed = [
    "azurerm_monitor_diagnostic_setting.enabled_metric",
    "azurerm_site_recovery_protection_container_mapping.automatic_update",
  ]
}
