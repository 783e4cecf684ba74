# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

rule "sql-enclave-5" {
  resource = "azurerm_mssql_{database,elasticpool}"
  why      = <<-TEXT
    `enclave_type` is no longer filled in from Azure. Where Azure has one and the code has none, the provider now
    replaces the database or the pool, with its data. Releases from 3.84 to 3.97 gave each new one `Default`.
  TEXT
  effect   = "replaces"

  ignore "enclave_type" {
    otherwise = "Where it is null, give it the value that is in the state, if there is one. Or add it to `ignore_changes`."
  }
}

rule "sql-long-term-retention-5" {
  resource = "azurerm_mssql_{database,managed_database}"
  why      = <<-TEXT
    A period that `long_term_retention_policy` leaves out is now switched off. Before, it kept what was set outside
    Terraform.
  TEXT
  effect   = "loses_data"

  advise {
    unset       = "long_term_retention_policy.{weekly,monthly,yearly}_retention"
    when        = is_imported()
    stays_valid = true
    remedy      = "If the plan changes a period to `PT0S`, set the value that is in the state."
  }
}

rule "sql-immutable-backups-5" {
  resource = "azurerm_mssql_database"
  why      = "`immutable_backups_enabled` is gone. The provider did not send it to Azure."

  remove {
    arguments = "long_term_retention_policy.immutable_backups_enabled"
    reason    = "it had no effect"
  }
}

rule "sql-immutable-backups-lookup-5" {
  data = "azurerm_mssql_managed_database"
  why  = "`immutable_backups_enabled` is gone. The provider did not read it from Azure."

  gone {
    paths  = "long_term_retention_policy.immutable_backups_enabled"
    remedy = "Write `false`, which it always was."
  }
}

rule "sql-threat-mail-5" {
  resource = "azurerm_mssql_database"
  why      = "Whether the administrators get mail about threats is now a boolean."

  rewrite "threat_detection_policy" {
    takes = "email_account_admins"

    write {
      email_account_admins_enabled = old.email_account_admins == "Enabled"
    }
  }

  redirect "threat_detection_policy.*.email_account_admins" {
    to = new.threat_detection_policy[0].email_account_admins_enabled ? "Enabled" : "Disabled"
  }

  keeps "threat_detection_policy" {
    equal = (old.email_account_admins == "Enabled") == new.email_account_admins_enabled
  }
}

rule "sql-alert-mail-5" {
  resource = "azurerm_mssql_server_security_alert_policy"
  why      = "The argument has a new name, and the same meaning."

  rename "email_account_admins" {
    to = "email_account_admins_enabled"
  }
}

rule "sql-audit-endpoint-5" {
  resource = "azurerm_mssql_{database,server}_extended_auditing_policy"
  why      = "The argument has a new name, and the same meaning."

  rename "storage_endpoint" {
    to = "blob_storage_endpoint"
  }
}

rule "sql-instance-hsm-key-5" {
  resource = "azurerm_mssql_managed_instance_transparent_data_encryption"
  why      = "`key_vault_key_id` now takes the key of a managed HSM too."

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

rule "sql-instance-connection-5" {
  resource = "azurerm_mssql_managed_instance"
  why      = <<-TEXT
    `proxy_override` now defaults to `Redirect`, and no longer takes `Default`. For that, Azure chose `Proxy` or
    `Redirect` by the age of the instance. Clients may need other ports for `Redirect`.
  TEXT
  effect   = "changes_access"

  ignore "proxy_override" {
    otherwise = "Set the value that is in the state."
  }

  advise {
    set    = "proxy_override"
    when   = shows(old.proxy_override, "Default")
    remedy = "Write `Proxy` or `Redirect` for `Default`, as `az sql mi show --query proxyOverride` prints it."
  }
}

rule "database-tls-5" {
  resource = ["azurerm_mssql_{server,managed_instance}", "azurerm_redis_cache"]
  why      = "`minimum_tls_version` now takes only 1.2."
  effect   = "changes_access"
  risk     = "A client that still connects with an older version of TLS is locked out."

  respell {
    paths   = "minimum_tls_version"
    renamed = { "1.0" = "1.2", "1.1" = "1.2", "Disabled" = "1.2" }
  }
}

rule "cosmos-tls-5" {
  resource = "azurerm_cosmosdb_account"
  why      = "`minimal_tls_version` now takes only `Tls12`."
  effect   = "changes_access"
  risk     = "A client that still connects with an older version of TLS is locked out."

  respell {
    paths   = "minimal_tls_version"
    renamed = { "Tls" = "Tls12", "Tls11" = "Tls12" }
  }
}

rule "cosmos-local-login" {
  resource      = "azurerm_cosmosdb_account"
  stage         = "cleanup"
  since         = "4.78.0"
  required_from = "5.0.0"
  why           = "`local_authentication_enabled` is the opposite of the argument that it replaces."

  rewrite {
    takes = "local_authentication_disabled"

    write {
      local_authentication_enabled = !coalesce(old.local_authentication_disabled, false)
    }
  }

  redirect "local_authentication_disabled" {
    to = !new.local_authentication_enabled
  }

  keeps {
    equal = (old.local_authentication_disabled != true) == new.local_authentication_enabled
  }
}

rule "cosmos-ip-ranges-lookup-5" {
  data   = "azurerm_cosmosdb_account"
  why    = "`ip_range_filter` is now a list, and no longer a string with commas."
  effect = "none"

  redirect "ip_range_filter" {
    to          = join(",", new.ip_range_filter)
    stays_valid = true
  }
}

rule "mysql-public-access-5" {
  resource = "azurerm_mysql_flexible_server"
  why      = "The output `public_network_access_enabled` is gone. `public_network_access` says the same as a word."

  redirect "public_network_access_enabled" {
    to = new.public_network_access == "Enabled"
  }
}

rule "postgres-single-server-5" {
  resource = [
    "azurerm_postgresql_{server,server_key,active_directory_administrator,configuration,database}",
    "azurerm_postgresql_{firewall_rule,virtual_network_rule}",
    "azurerm_data_protection_backup_{instance,policy}_postgresql",
  ]
  data   = "azurerm_postgresql_server"
  why    = "Azure has retired the single server for PostgreSQL. A flexible server is another object."
  effect = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Use `azurerm_postgresql_flexible_server` and the types that go with it. If Azure has migrated the server, run
      `terraform state rm` on the old addresses and import the new ones. Otherwise move the data while still on 4.x.
    TEXT
  }
}

rule "redis-enterprise-5" {
  resource = "azurerm_redis_enterprise_{cluster,database}"
  data     = "azurerm_redis_enterprise_database"
  why      = "Azure Managed Redis has replaced Redis Enterprise. It is another object, with other sizes."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Move the data to an `azurerm_managed_redis` while still on 4.x, and destroy the cluster. To keep the cluster, run
      `terraform state rm` and manage it with the `azapi` provider.
    TEXT
  }
}

rule "netapp-mount-targets-5" {
  resource = "azurerm_netapp_volume"
  data     = "azurerm_netapp_volume"
  why      = "A volume's addresses are now in `mount_target`."

  # Without a call around it, an index that follows would apply to each address.
  redirect "mount_ip_addresses" {
    to = compact(new.mount_target[*].ip_address)
  }
}
