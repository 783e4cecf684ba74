# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.0.0"

rule "analysis-services-server-case" {
  resource = "azurerm_analysis_services_server"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "querypool_connection_mode"
    values = ["All", "ReadOnly"]
  }
}

rule "backup-policy-file-share-case" {
  resource = "azurerm_backup_policy_file_share"
  why      = "These values are now case-sensitive."

  respell {
    paths  = ["retention_monthly.weeks", "retention_yearly.weeks"]
    values = ["First", "Second", "Third", "Fourth", "Last"]
  }
}

rule "backup-policy-vm-case" {
  resource = "azurerm_backup_policy_vm"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "backup.frequency"
    values = ["Hourly", "Daily", "Weekly"]
  }

  respell {
    paths  = ["retention_monthly.weeks", "retention_yearly.weeks"]
    values = ["First", "Second", "Third", "Fourth", "Last"]
  }
}

rule "cosmosdb-account-case" {
  resource = "azurerm_cosmosdb_account"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "consistency_policy.consistency_level"
    values = ["BoundedStaleness", "ConsistentPrefix", "Eventual", "Session", "Strong"]
  }

  respell {
    paths  = "kind"
    values = ["GlobalDocumentDB", "MongoDB", "Parse"]
  }

  respell {
    paths  = "offer_type"
    values = ["Standard"]
  }
}

rule "cosmosdb-gremlin-graph-case" {
  resource = "azurerm_cosmosdb_gremlin_graph"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "index_policy.indexing_mode"
    values = ["consistent", "lazy", "none"]
  }
}

rule "cosmosdb-sql-container-case" {
  resource = "azurerm_cosmosdb_sql_container"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "indexing_policy.indexing_mode"
    values = ["consistent", "none"]
  }
}

rule "key-vault-case" {
  resource = "azurerm_key_vault"
  why      = "These values are now case-sensitive."

  respell {
    paths = "access_policy.certificate_permissions"
    values = [
      "Backup", "Create", "Delete", "DeleteIssuers", "Get", "GetIssuers", "Import", "List", "ListIssuers",
      "ManageContacts", "ManageIssuers", "Purge", "Recover", "Restore", "SetIssuers", "Update",
    ]
  }

  respell {
    paths = "access_policy.key_permissions"
    values = [
      "Backup", "Create", "Decrypt", "Delete", "Encrypt", "Get", "Import", "List", "Purge", "Recover", "Restore",
      "Sign", "UnwrapKey", "Update", "Verify", "WrapKey",
    ]
  }

  respell {
    paths  = "access_policy.secret_permissions"
    values = ["Backup", "Delete", "Get", "List", "Purge", "Recover", "Restore", "Set"]
  }

  respell {
    paths = "access_policy.storage_permissions"
    values = [
      "Backup", "Delete", "DeleteSAS", "Get", "GetSAS", "List", "ListSAS", "Purge", "Recover", "RegenerateKey",
      "Restore", "Set", "SetSAS", "Update",
    ]
  }
}

rule "key-vault-access-policy-case" {
  resource = "azurerm_key_vault_access_policy"
  why      = "These values are now case-sensitive."

  respell {
    paths = "certificate_permissions"
    values = [
      "Backup", "Create", "Delete", "DeleteIssuers", "Get", "GetIssuers", "Import", "List", "ListIssuers",
      "ManageContacts", "ManageIssuers", "Purge", "Recover", "Restore", "SetIssuers", "Update",
    ]
  }

  respell {
    paths = "key_permissions"
    values = [
      "Backup", "Create", "Decrypt", "Delete", "Encrypt", "Get", "Import", "List", "Purge", "Recover", "Restore",
      "Sign", "UnwrapKey", "Update", "Verify", "WrapKey",
    ]
  }

  respell {
    paths  = "secret_permissions"
    values = ["Backup", "Delete", "Get", "List", "Purge", "Recover", "Restore", "Set"]
  }

  respell {
    paths = "storage_permissions"
    values = [
      "Backup", "Delete", "DeleteSAS", "Get", "GetSAS", "List", "ListSAS", "Purge", "Recover", "RegenerateKey",
      "Restore", "Set", "SetSAS", "Update",
    ]
  }
}

rule "key-vault-certificate-case" {
  resource = "azurerm_key_vault_certificate"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "certificate_policy.key_properties.key_type"
    values = ["EC", "EC-HSM", "RSA", "RSA-HSM", "oct"]
  }
}

rule "mssql-database-case" {
  resource = "azurerm_mssql_database"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "threat_detection_policy.disabled_alerts"
    values = ["Sql_Injection", "Sql_Injection_Vulnerability", "Access_Anomaly"]
  }

  respell {
    paths  = "threat_detection_policy.email_account_admins"
    values = ["Disabled", "Enabled"]
  }

  respell {
    paths  = "threat_detection_policy.state"
    values = ["Disabled", "Enabled", "New"]
  }
}

rule "mssql-elasticpool-case" {
  resource = "azurerm_mssql_elasticpool"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "sku.family"
    values = ["Gen4", "Gen5", "Fsv2", "DC"]
  }

  respell {
    paths = "sku.name"
    values = [
      "BasicPool", "StandardPool", "PremiumPool", "GP_Gen4", "GP_Gen5", "GP_Fsv2", "GP_DC", "BC_Gen4", "BC_Gen5",
      "BC_DC", "HS_Gen5",
    ]
  }

  respell {
    paths  = "sku.tier"
    values = ["Basic", "Standard", "Premium", "GeneralPurpose", "BusinessCritical", "Hyperscale"]
  }
}

rule "mssql-server-security-alert-policy-case" {
  resource = "azurerm_mssql_server_security_alert_policy"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "state"
    values = ["Disabled", "Enabled", "New"]
  }
}

rule "recovery-services-vault-case" {
  resource = "azurerm_recovery_services_vault"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "sku"
    values = ["RS0", "Standard"]
  }
}

rule "redis-cache-case" {
  resource = "azurerm_redis_cache"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "sku_name"
    values = ["Basic", "Standard", "Premium"]
  }
}

rule "redis-linked-server-case" {
  resource = "azurerm_redis_linked_server"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "server_role"
    values = ["Primary", "Secondary"]
  }
}

rule "site-recovery-replicated-vm-case" {
  resource = "azurerm_site_recovery_replicated_vm"
  why      = "These values are now case-sensitive."

  respell {
    paths  = ["managed_disk.target_disk_type", "managed_disk.target_replica_disk_type"]
    values = ["Standard_LRS", "Premium_LRS", "StandardSSD_LRS", "UltraSSD_LRS"]
  }
}

rule "sql-database-case" {
  resource = "azurerm_sql_database"
  why      = "These values are now case-sensitive."

  respell {
    paths = "create_mode"
    values = [
      "Copy", "Default", "NonReadableSecondary", "OnlineSecondary", "PointInTimeRestore", "Recovery", "Restore",
      "RestoreLongTermRetentionBackup",
    ]
  }

  respell {
    paths = "edition"
    values = [
      "Basic", "Business", "BusinessCritical", "DataWarehouse", "Free", "GeneralPurpose", "Hyperscale", "Premium",
      "PremiumRS", "Standard", "Stretch", "System", "System2", "Web",
    ]
  }

  respell {
    paths  = "import.authentication_type"
    values = ["ADPassword", "SQL"]
  }

  respell {
    paths  = "import.operation_mode"
    values = ["Import"]
  }

  respell {
    paths  = "import.storage_key_type"
    values = ["StorageAccessKey", "SharedAccessKey"]
  }

  respell {
    paths  = "threat_detection_policy.disabled_alerts"
    values = ["Sql_Injection", "Sql_Injection_Vulnerability", "Access_Anomaly"]
  }

  respell {
    paths  = "threat_detection_policy.email_account_admins"
    values = ["Disabled", "Enabled"]
  }

  respell {
    paths  = "threat_detection_policy.state"
    values = ["Disabled", "Enabled", "New"]
  }
}

rule "sql-managed-instance-case" {
  resource = "azurerm_sql_managed_instance"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "license_type"
    values = ["LicenseIncluded", "BasePrice"]
  }
}

rule "sql-server-case" {
  resource = "azurerm_sql_server"
  why      = "These values are now case-sensitive."

  respell {
    paths = "threat_detection_policy.disabled_alerts"
    values = [
      "Sql_Injection", "Sql_Injection_Vulnerability", "Access_Anomaly", "Data_Exfiltration", "Unsafe_Action",
    ]
  }

  respell {
    paths  = "threat_detection_policy.state"
    values = ["Disabled", "Enabled", "New"]
  }
}

rule "storage-account-case" {
  resource = "azurerm_storage_account"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "access_tier"
    values = ["Cool", "Hot"]
  }

  respell {
    paths  = "account_kind"
    values = ["Storage", "BlobStorage", "BlockBlobStorage", "FileStorage", "StorageV2"]
  }

  respell {
    paths  = "account_replication_type"
    values = ["LRS", "ZRS", "GRS", "RAGRS", "GZRS", "RAGZRS"]
  }

  respell {
    paths  = "account_tier"
    values = ["Standard", "Premium"]
  }

  respell {
    paths  = "network_rules.bypass"
    values = ["AzureServices", "Logging", "Metrics", "None"]
  }
}

rule "synapse-sql-pool-security-alert-policy-case" {
  resource = "azurerm_synapse_sql_pool_security_alert_policy"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "policy_state"
    values = ["Disabled", "Enabled", "New"]
  }
}

rule "synapse-workspace-security-alert-policy-case" {
  resource = "azurerm_synapse_workspace_security_alert_policy"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "policy_state"
    values = ["Disabled", "Enabled", "New"]
  }
}
