# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

# The provider now checks which kind of Key Vault item an id names. It refuses a wrong one when it plans, so only
# literals are reported.

rule "certificate-secret-ids" {
  resource = [
    "azurerm_api_management",
    "azurerm_api_management_{certificate,custom_domain,named_value,workspace_certificate}",
    "azurerm_application_gateway",
    "azurerm_nginx_certificate",
  ]
  effect = "none"
  why    = "These arguments now take only the id of a secret in Key Vault, and not that of a certificate or a key."

  advise {
    set = [
      "key_vault_secret_id",
      "value_from_key_vault.secret_id",
      "{ssl_certificate,trusted_root_certificate}.key_vault_secret_id",
      "{developer_portal,gateway,management,portal,scm}.key_vault_{id,certificate_id}",
      "hostname_configuration.{developer_portal,management,portal,proxy,scm}.key_vault_{id,certificate_id}",
    ]
    matching = "https://*/{certificates,keys}/*"
    remedy   = "Give the id of the certificate's secret, which has `/secrets/` in it."
  }
}

rule "machine-secret-ids" {
  resource = [
    "azurerm_{linux,windows}_virtual_machine",
    "azurerm_{linux,windows,orchestrated}_virtual_machine_scale_set",
    "azurerm_virtual_machine_{extension,scale_set_extension}",
  ]
  effect = "none"
  why    = "These arguments now take only the id of a secret in Key Vault, and not that of a certificate or a key."

  advise {
    set = [
      "secret.certificate.url",
      "winrm_listener.certificate_url",
      "os_profile.{linux,windows}_configuration.secret.certificate.url",
      "os_profile.windows_configuration.winrm_listener.certificate_url",
      "protected_settings_from_key_vault.secret_url",
      "extension.protected_settings_from_key_vault.secret_url",
    ]
    matching = "https://*/{certificates,keys}/*"
    remedy   = "Give the id of the certificate's secret, which has `/secrets/` in it."
  }
}

rule "app-secret-ids" {
  resource = [
    "azurerm_{linux,windows}_function_{app,app_slot}",
    "azurerm_container_{app,app_job,registry_credential_set}",
  ]
  effect = "none"
  why    = "These arguments now take only the id of a secret in Key Vault, and not that of a certificate or a key."

  advise {
    set = [
      "storage_key_vault_secret_id",
      "secret.key_vault_secret_id",
      "authentication_credentials.{username,password}_secret_id",
    ]
    matching = "https://*/{certificates,keys}/*"
    remedy   = "Give the id of a secret, which has `/secrets/` in it."
  }
}

rule "encryption-key-ids" {
  resource = [
    "azurerm_bot_{channels_registration,service_azure_bot}",
    "azurerm_container_registry",
    "azurerm_kubernetes_cluster",
  ]
  effect = "none"
  why    = "These arguments now take only the id of a key in Key Vault, and not that of a certificate or a secret."

  advise {
    set      = ["cmk_key_vault_url", "cmk_key_vault_key_url", "{encryption,key_management_service}.key_vault_key_id"]
    matching = "https://*/{certificates,secrets}/*"
    remedy   = "Give the id of a key, which has `/keys/` in it."
  }
}
