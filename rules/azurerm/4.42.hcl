# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.42.0"

rule "key-vault-rbac" {
  resource      = "azurerm_key_vault"
  data          = "azurerm_key_vault"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs       = "enable_rbac_authorization"

  rename "enable_rbac_authorization" {
    to = "rbac_authorization_enabled"
  }
}

rule "balancer-flags" {
  resource      = "azurerm_lb_{rule,nat_rule,outbound_rule}"
  data          = "azurerm_lb_rule"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "Booleans now end in `_enabled`. Their meaning is the same."
  differs       = ["enable_floating_ip", "enable_tcp_reset"]

  rename "enable_floating_ip" {
    to = "floating_ip_enabled"
  }

  rename "enable_tcp_reset" {
    to = "tcp_reset_enabled"
  }
}

rule "windows-updates" {
  resource      = "azurerm_windows_virtual_machine"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs       = "enable_automatic_updates"

  rename "enable_automatic_updates" {
    to = "automatic_updates_enabled"
  }
}
