# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.72.0"

rule "ai-services-type" {
  resource      = "azurerm_ai_services"
  stage         = "cleanup"
  since         = "4.74.0"
  required_from = "5.0.0"
  why           = "`azurerm_cognitive_account` has taken this type in."
  effect        = "none"
  risk          = <<-TEXT
    The plan should only import. An account with an identity gets `project_management_enabled = true`, since switching
    that off replaces it. Where the plan switches it on and you want no Foundry projects, delete the argument.
  TEXT

  become "azurerm_cognitive_account" {
    import = "${id_of("azurerm_resource_group", { name = old.resource_group_name }, "/subscriptions/${provider_data("azurerm_client_config.subscription_id")}/resourceGroups/${item}")}/providers/Microsoft.CognitiveServices/accounts/${old.name}"
    # The old type never sent `storage` to Azure, and the new one would.
    lacks     = "storage"
    otherwise = <<-TEXT
      Change the type to `azurerm_cognitive_account`, with `kind = "AIServices"`, and `project_management_enabled = true`
      if it has an identity. Write `local_auth_enabled` for `local_authentication_enabled`, the boolean
      `public_network_access_enabled` for `public_network_access`, and `bypass = "AzureServices"` in `network_acls`.
      Delete `storage`, which had no effect. Then run `terraform state rm` on the old address, and import the object at
      the new one; nothing is destroyed.
    TEXT

    rewrite {
      takes = "sku_name"

      write {
        kind                       = "AIServices"
        sku_name                   = old.sku_name
        project_management_enabled = old.identity
      }
    }

    rewrite {
      takes = "local_authentication_enabled"

      write {
        local_auth_enabled = old.local_authentication_enabled
      }
    }

    rewrite {
      takes = "public_network_access"

      write {
        public_network_access_enabled = coalesce(old.public_network_access, "Enabled") == "Enabled"
      }
    }

    rewrite "network_acls" {
      takes = ["default_action", "bypass"]

      write {
        default_action = old.default_action
        bypass         = coalesce(old.bypass, "AzureServices")
      }
    }

    rewrite "customer_managed_key" {
      takes = ["key_vault_key_id", "managed_hsm_key_id"]

      write {
        key_vault_key_id = coalesce(old.managed_hsm_key_id, old.key_vault_key_id)
      }
    }

    redirect "local_authentication_enabled" {
      to = new.local_auth_enabled
    }

    redirect "public_network_access" {
      to = new.public_network_access_enabled ? "Enabled" : "Disabled"
    }
  }

  keeps {
    equal = [
      "AIServices" == new.kind,
      (length(old.identity) > 0) == new.project_management_enabled,
      old.local_authentication_enabled == new.local_auth_enabled,
      (old.public_network_access == "Enabled") == new.public_network_access_enabled,
      coalesce(old.customer_managed_key.managed_hsm_key_id, old.customer_managed_key.key_vault_key_id) == new.customer_managed_key.key_vault_key_id,
    ]
  }
}

rule "hsm-key-ids" {
  resource      = "azurerm_storage_account"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "`key_vault_key_id` now takes the key of a managed HSM too."

  rewrite "customer_managed_key" {
    takes     = ["managed_hsm_key_id", "key_vault_key_id"]
    otherwise = "Give the same id as `key_vault_key_id`."

    write {
      key_vault_key_id = coalesce(old.key_vault_key_id, old.managed_hsm_key_id)
    }
  }

  keeps "customer_managed_key" {
    equal = coalesce(old.key_vault_key_id, old.managed_hsm_key_id) == new.key_vault_key_id
  }
}

rule "hsm-key-argument" {
  resource = [
    "azurerm_cosmosdb_account",
    "azurerm_disk_encryption_set",
    "azurerm_mssql_server_transparent_data_encryption",
  ]
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "`key_vault_key_id` now takes the key of a managed HSM too."

  rewrite {
    takes = ["key_vault_key_id", "managed_hsm_key_id"]

    write {
      key_vault_key_id = coalesce(old.managed_hsm_key_id, old.key_vault_key_id)
    }
  }

  keeps {
    equal = coalesce(old.managed_hsm_key_id, old.key_vault_key_id) == new.key_vault_key_id
  }
}

rule "mysql-hsm-key" {
  resource      = "azurerm_mysql_flexible_server"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "`key_vault_key_id` now takes the key of a managed HSM too."

  rewrite "customer_managed_key" {
    takes = ["key_vault_key_id", "managed_hsm_key_id"]

    write {
      key_vault_key_id = coalesce(old.managed_hsm_key_id, old.key_vault_key_id)
    }
  }

  keeps "customer_managed_key" {
    equal = coalesce(old.managed_hsm_key_id, old.key_vault_key_id) == new.key_vault_key_id
  }
}

rule "settings-without-effect" {
  resource = [
    "azurerm_express_route_connection",
    "azurerm_monitor_aad_diagnostic_setting",
    "azurerm_mssql_managed_database",
  ]
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "Azure does not act on these settings."

  remove {
    arguments = [
      "private_link_fast_path_enabled",
      "enabled_log.retention_policy",
      "long_term_retention_policy.immutable_backups_enabled",
    ]
    reason = "it has no effect"
  }
}

rule "aks-log-files" {
  resource      = ["azurerm_kubernetes_cluster", "azurerm_kubernetes_cluster_node_pool"]
  stage         = "cleanup"
  since         = "4.71.0"
  required_from = "5.0.0"
  why           = "The argument always counted files, and now says so."
  differs       = ["default_node_pool.kubelet_config.container_log_max_line", "kubelet_config.container_log_max_line"]

  rename "default_node_pool.kubelet_config.container_log_max_line" {
    to = "container_log_max_files"
  }

  rename "kubelet_config.container_log_max_line" {
    to = "container_log_max_files"
  }
}

rule "frontdoor-tls" {
  resource      = "azurerm_cdn_frontdoor_custom_domain"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs       = "tls.minimum_tls_version"

  rename "tls.minimum_tls_version" {
    to = "minimum_version"
  }
}
