# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.62.0"

rule "grafana-retired-versions" {
  resource   = "azurerm_dashboard_grafana"
  checked_in = "3.117.1"
  why        = "Azure has retired Grafana 10."
  effect     = "none"

  advise {
    set      = "grafana_major_version"
    matching = "10"
    remedy   = <<-TEXT
      Set the version that the instance runs, which `az grafana show` prints. Version 5 takes only 12 and 13.
    TEXT
  }
}

rule "grafana-9" {
  resource   = "azurerm_dashboard_grafana"
  checked_in = "3.117.1"
  since      = "4.24.0"
  why        = "Azure has retired Grafana 9."
  effect     = "none"

  advise {
    set      = "grafana_major_version"
    matching = "9"
    remedy   = <<-TEXT
      Set the version that the instance runs, which `az grafana show` prints. Version 5 takes only 12 and 13.
    TEXT
  }
}

rule "gateway-http2" {
  resource      = "azurerm_application_gateway"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "Two arguments have new names, and the same meaning."
  differs       = ["enable_http2", "ssl_profile.verify_client_cert_issuer_dn"]

  rename "enable_http2" {
    to = "http2_enabled"
  }

  rename "ssl_profile.verify_client_cert_issuer_dn" {
    to = "verify_client_certificate_issuer_dn"
  }
}

rule "gateway-bgp" {
  resource      = ["azurerm_virtual_network_gateway", "azurerm_virtual_network_gateway_connection"]
  data          = "azurerm_virtual_network_gateway"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs       = "enable_bgp"

  rename "enable_bgp" {
    to = "bgp_enabled"
  }
}

rule "express-route-security" {
  resource      = "azurerm_express_route_connection"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs       = "enable_internet_security"

  rename "enable_internet_security" {
    to = "internet_security_enabled"
  }
}

rule "private-link-proxy" {
  resource      = "azurerm_private_link_service"
  data          = "azurerm_private_link_service"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs       = "enable_proxy_protocol"

  rename "enable_proxy_protocol" {
    to = "proxy_protocol_enabled"
  }
}

rule "data-factory-sas-token" {
  resource      = "azurerm_data_factory_linked_service_azure_blob_storage"
  stage         = "cleanup"
  since         = "4.61.0"
  required_from = "5.0.0"
  why           = "The block has a new name, and the same meaning."
  differs       = "key_vault_sas_token"

  rename "key_vault_sas_token" {
    to = "sas_token_linked_key_vault_key"
  }
}

rule "data-factory-workspace" {
  resource      = "azurerm_data_factory_linked_service_azure_databricks"
  stage         = "cleanup"
  since         = "4.61.0"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs       = "msi_work_space_resource_id"

  rename "msi_work_space_resource_id" {
    to = "msi_workspace_id"
  }
}

rule "storage-key-id" {
  resource      = "azurerm_storage_account_customer_managed_key"
  stage         = "cleanup"
  since         = "4.58.0"
  required_from = "5.0.0"
  why           = "One id now names the key."

  # The key is in the code, and follows its rotation.
  rewrite {
    takes = ["key_vault_id", "key_name", "key_version"]
    when  = old.key_version == null && id_of("azurerm_key_vault_key", { name = old.key_name, key_vault_id = old.key_vault_id }) != null

    write {
      key_vault_key_id = sibling(
        id_of("azurerm_key_vault_key", { name = old.key_name, key_vault_id = old.key_vault_id }),
        "azurerm_key_vault_key.id",
        "versionless_id",
      )
    }
  }

  # The key is in the code, and gives the version.
  rewrite {
    takes = ["key_vault_id", "key_name", "key_version"]
    when = (
      written(old.key_version) &&
      sibling(old.key_version, "azurerm_key_vault_key.version", "id") != null &&
      id_of("azurerm_key_vault_key", { name = old.key_name, key_vault_id = old.key_vault_id }) != null
    )

    write {
      key_vault_key_id = id_of("azurerm_key_vault_key", { name = old.key_name, key_vault_id = old.key_vault_id })
    }
  }

  rewrite {
    takes     = ["key_vault_id", "key_vault_uri", "key_name", "key_version", "managed_hsm_key_id"]
    only_if   = written(old.managed_hsm_key_id) != written(old.key_name) && !(written(old.key_vault_id) && written(old.key_vault_uri))
    otherwise = "Set `key_vault_key_id` to the key's `id`, or to its `versionless_id` where no version was given."

    write {
      key_vault_key_id = written(old.managed_hsm_key_id) ? old.managed_hsm_key_id : (
        written(old.key_vault_id)
        ? (
          old.key_version == null
          ? "${sibling(old.key_vault_id, "azurerm_key_vault.id", "vault_uri")}keys/${old.key_name}"
          : "${sibling(old.key_vault_id, "azurerm_key_vault.id", "vault_uri")}keys/${old.key_name}/${old.key_version}"
        )
        : (
          old.key_version == null
          ? "${trimsuffix(old.key_vault_uri, "/")}/keys/${old.key_name}"
          : "${trimsuffix(old.key_vault_uri, "/")}/keys/${old.key_name}/${old.key_version}"
        )
      )
    }
  }

  keeps {
    when  = old.managed_hsm_key_id != null
    equal = old.managed_hsm_key_id == new.key_vault_key_id
  }

  keeps {
    when  = old.managed_hsm_key_id == null
    equal = coalesce(old.key_version, old.key_name) == new.key_vault_key_id.name
  }
}

rule "managed-redis" {
  resource = "azurerm_redis_enterprise_{cluster,database}"
  data     = "azurerm_redis_enterprise_database"
  stage    = "cleanup"
  since    = "4.50.0"
  until    = "5.0.0"
  why      = "Azure Managed Redis is replacing Redis Enterprise."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Migrate to `azurerm_managed_redis`, which is another object in Azure."
  }
}
