# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.46.0"

rule "aks-network-integration" {
  resource = "azurerm_kubernetes_cluster"
  why      = "The API server can be put into a virtual network again, under a new name."

  rename "api_server_access_profile.vnet_integration_enabled" {
    to = "virtual_network_integration_enabled"
  }
}

rule "storage-queue-account-id" {
  resource = "azurerm_storage_queue"
  data     = "azurerm_storage_queue"
  stage    = "cleanup"
  since    = "4.49.0"
  why      = "A queue now names its account by id."

  gone {
    paths  = "storage_account_name"
    remedy = <<-TEXT
      Set `storage_account_id` to the account's `id` instead. The queue's `id` then changes; its old value is in
      `url`.
    TEXT
  }

  gone {
    paths  = "resource_manager_id"
    remedy = "Set `storage_account_id`, and then read `id`."
  }
}

rule "kusto-extension-name" {
  resource      = "azurerm_kusto_cluster"
  stage         = "cleanup"
  since         = "4.45.0"
  required_from = "5.0.0"
  why           = "The block now has a name in the singular."
  differs       = "language_extensions"

  rename "language_extensions" {
    to = "language_extension"
  }
}
