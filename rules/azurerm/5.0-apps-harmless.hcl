# Defaults of apps, containers, gateways and machines that are new from 4.75 to 5.2, to no effect on what exists.
provider = "hashicorp/azurerm"

harmless "apps-default-of-the-old-name" {
  why = <<-TEXT
    While the argument had two names, the provider sent this value for a new resource, and then kept what Azure had. Only
    a change that was made outside Terraform is undone.
  TEXT

  changed = {
    "azurerm_api_management.protocols.http2_enabled"                                                      = [null, false]
    "azurerm_api_management.security.{backend,frontend}_{ssl30,tls10,tls11}_enabled"                      = [null, false]
    "azurerm_application_gateway.http2_enabled"                                                           = [null, false]
    "azurerm_application_gateway.ssl_profile.verify_client_certificate_issuer_dn"                         = [null, false]
    "azurerm_application_insights.{daily_data_cap_notifications,ip_masking,local_authentication}_enabled" = [null, true]
    "azurerm_bot_channel_ms_teams.calling_enabled"                                                        = [null, false]
    "azurerm_cdn_frontdoor_custom_domain.tls.minimum_version"                                             = [null, "TLS12"]
    "azurerm_virtual_network_{gateway,gateway_connection}.bgp_enabled"                                    = [null, false]
  }
}

harmless "apps-renamed-with-default" {
  why = "The new name has the default that the old one had, or its opposite where the meaning is reversed."

  added = {
    "azurerm_application_insights.{daily_data_cap_notifications,ip_masking,local_authentication}_enabled"             = true
    "azurerm_cdn_frontdoor_rule.behaviour_on_match"                                                                   = "Continue"
    "azurerm_{linux,windows,orchestrated}_virtual_machine_scale_set.network_interface.accelerated_networking_enabled" = false
    "azurerm_{linux,windows,orchestrated}_virtual_machine_scale_set.network_interface.ip_forwarding_enabled"          = false
    "azurerm_orchestrated_virtual_machine_scale_set.os_profile.windows_configuration.automatic_updates_enabled"       = true
    "azurerm_windows_virtual_machine_scale_set.automatic_updates_enabled"                                             = true
  }
}

harmless "apps-service-default" {
  why = "Older releases left it to Azure, which chose this value."

  added = {
    "azurerm_application_gateway.backend_http_settings.{certificate_chain,sni}_validation_enabled" = true
    "azurerm_container_registry.azuread_authentication_as_arm_policy_enabled"                      = true
    "azurerm_container_registry.network_rule_bypass_for_tasks_enabled"                             = false
    "azurerm_container_registry.role_assignment_mode"                                              = "LegacyRegistryPermissions"
  }
}

harmless "apps-only-from-the-code" {
  why = "Azure has a value here only if it was given one. The provider computed it to mirror an older name or form."

  no_longer_computed = [
    "azurerm_api_management.hostname_configuration.{developer_portal,management,portal,proxy,scm}.key_vault_certificate_id",
    "azurerm_api_management_custom_domain.{developer_portal,gateway,management,portal,scm}.key_vault_certificate_id",
    "azurerm_container_registry.encryption",
    "azurerm_kubernetes_cluster.default_node_pool.kubelet_config.container_log_max_files",
    "azurerm_kubernetes_cluster.default_node_pool.linux_os_config.transparent_huge_page",
    "azurerm_kubernetes_cluster_node_pool.kubelet_config.container_log_max_files",
    "azurerm_kubernetes_cluster_node_pool.linux_os_config.transparent_huge_page",
  ]
}
