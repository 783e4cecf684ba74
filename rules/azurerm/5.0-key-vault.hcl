# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

rule "key-vault-rbac-5" {
  resource = "azurerm_key_vault"
  effect   = "changes_access"
  why      = "`rbac_authorization_enabled` is now required. A vault that was created without it uses access policies."

  ignore "rbac_authorization_enabled" {
    otherwise = <<-TEXT
      If someone has switched the vault to roles outside Terraform, the plan switches it back, and locks their holders
      out. Set `true` then.
    TEXT
  }

  fill "rbac_authorization_enabled" {
    value = false
  }
}

rule "key-vault-contacts-5" {
  resource = "azurerm_key_vault"
  why      = "Certificate contacts are a resource of their own, and no longer an output of the vault."

  gone {
    paths      = "contact"
    only_unset = true
    remedy     = "Read it from an `azurerm_key_vault_certificate_contacts`."
  }
}

rule "certificate-contacts-5" {
  resource = "azurerm_key_vault_certificate_contacts"
  effect   = "none"
  why      = "The resource now needs at least one `contact`."

  advise {
    unset  = "contact"
    remedy = "Add a `contact`, or delete the resource."
  }
}

rule "key-vault-item-ids-5" {
  data   = "azurerm_key_vault_encrypted_value"
  effect = "none"
  why    = "`key_vault_key_id` now takes only the id of a key."

  advise {
    set      = "key_vault_key_id"
    matching = "*/{secrets,certificates}/*"
    remedy   = "Give the key's `id`, which has `/keys/` in it."
  }
}

rule "api-certificate-lookup-5" {
  data = "azurerm_api_management"
  why  = "The output has a new name, and the same meaning."

  rename "hostname_configuration.{developer_portal,management,portal,proxy,scm}.key_vault_id" {
    to = "key_vault_certificate_id"
  }
}
