# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.57.0"

rule "mobile-network" {
  resource = [
    "azurerm_mobile_network",
    "azurerm_mobile_network_{data_network,service,sim_group,sim_policy,site,slice}",
    "azurerm_mobile_network_packet_core_{control,data}_plane",
  ]
  data = [
    "azurerm_mobile_network",
    "azurerm_mobile_network_{data_network,service,sim_group,sim_policy,site,slice}",
    "azurerm_mobile_network_packet_core_{control,data}_plane",
  ]
  why    = "Azure has retired Private 5G Core."
  effect = "none"

  advise {
    declared = true
    remedy   = "Run `terraform state rm` on the resource, and delete its block."
  }
}

rule "mobile-network-sims" {
  resource   = "azurerm_mobile_network_{attached_data_network,sim}"
  data       = "azurerm_mobile_network_{attached_data_network,sim}"
  checked_in = "3.117.1"
  why        = "Azure has retired Private 5G Core."
  effect     = "none"

  advise {
    declared = true
    remedy   = "Run `terraform state rm` on the resource, and delete its block."
  }
}

rule "teams-calling" {
  resource      = "azurerm_bot_channel_ms_teams"
  stage         = "cleanup"
  since         = "4.51.0"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs       = "enable_calling"

  rename "enable_calling" {
    to = "calling_enabled"
  }
}

rule "storage-share-url" {
  resource      = "azurerm_storage_share_{file,directory}"
  stage         = "cleanup"
  since         = "4.54.0"
  required_from = "5.0.0"
  why           = "The argument always held a URL, and now says so."
  differs       = "storage_share_id"

  rename "storage_share_id" {
    to = "storage_share_url"
  }
}
