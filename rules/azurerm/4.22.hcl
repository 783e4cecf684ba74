# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.22.0"

rule "disk-network-access" {
  resource = "azurerm_managed_disk"
  why      = "`network_access_policy` now defaults to `AllowAll`, which is what Azure gave a disk without it."
  effect   = "changes_in_place"
  differs  = "network_access_policy"

  advise {
    unset       = "network_access_policy"
    when        = !old.public_network_access_enabled
    stays_valid = true
    remedy      = "Compare with the plan. If it changes this, set the value that is in the state."
  }
}

rule "custom-location-type" {
  resource      = "azurerm_extended_custom_location"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "This type has a new name."

  become "azurerm_extended_location_custom_location" {
    import    = "${id_of("azurerm_resource_group", { name = old.resource_group_name }, "/subscriptions/${provider_data("azurerm_client_config.subscription_id")}/resourceGroups/${item}")}/providers/Microsoft.ExtendedLocation/customLocations/${old.name}"
    otherwise = <<-TEXT
      Change the type to `azurerm_extended_location_custom_location`.
      Then run `terraform state rm` on the old address, and import the object at the new one; nothing is destroyed.
    TEXT
  }
}
