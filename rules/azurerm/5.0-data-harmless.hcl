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
