# Defaults that are new or changed from 4.75 to 5.2, to no effect on what exists. Those of apps have a file of their own.
provider = "hashicorp/azurerm"

harmless "network-default-of-the-old-name" {
  why = <<-TEXT
    While the argument had two names, the provider sent false for a new resource, and then kept what Azure had. Only a
    change that was made outside Terraform is undone.
  TEXT

  changed = {
    "azurerm_lb_{rule,outbound_rule}.tcp_reset_enabled"   = [null, false]
    "azurerm_lb_rule.floating_ip_enabled"                 = [null, false]
    "azurerm_private_link_service.proxy_protocol_enabled" = [null, false]
  }

  no_longer_computed = ["azurerm_lb_nat_rule.tcp_reset_enabled"]
}

harmless "renamed-with-default-5" {
  why = "The new name has the default that the old one had, in its new form."

  added = {
    "azurerm_cosmosdb_account.local_authentication_enabled"                       = true
    "azurerm_log_analytics_workspace.internet_{ingestion,query}_access_type"      = "Enabled"
    "azurerm_mssql_database.threat_detection_policy.email_account_admins_enabled" = false
    "azurerm_mssql_server_security_alert_policy.email_account_admins_enabled"     = false
  }
}

harmless "only-from-the-code-5" {
  why = "Azure has a value here only if it was given one. The provider computed it to mirror an older name."

  no_longer_computed = [
    "azurerm_data_factory_linked_service_azure_databricks.msi_workspace_id",
    "azurerm_kusto_eventgrid_data_connection.{eventgrid_event_subscription_id,managed_identity_id}",
    "azurerm_netapp_volume.export_policy_rule.protocol",
  ]
}

harmless "storage-service-default-5" {
  why = "Older releases left it to Azure, which chose this value."

  added = { "azurerm_storage_object_replication.metrics_enabled" = false }
}
