# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.68.0"

rule "iot-tls" {
  resource = "azurerm_iothub"
  why      = "`min_tls_version` now defaults to 1.2, and changing it replaces the hub."
  effect   = "replaces"

  ignore "min_tls_version" {}
}

rule "federated-identity" {
  resource      = "azurerm_federated_identity_credential"
  stage         = "cleanup"
  since         = "4.65.0"
  required_from = "5.0.0"
  why           = "The identity's id has a new name, and names the resource group too."
  differs       = ["parent_id", "resource_group_name"]

  rename "parent_id" {
    to = "user_assigned_identity_id"
  }

  remove {
    arguments = "resource_group_name"
    reason    = "the identity's id names the group"
  }
}
