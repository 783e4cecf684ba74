# Checked with builds of 3.62.1 and 4.74.0, and against the provider's source at 3.117.1 and 4.74.0.
provider = "hashicorp/azurerm"
since    = "4.0.0"

rule "storage-https-4" {
  resource = "azurerm_storage_account"
  data     = "azurerm_storage_account"
  why      = "`enable_https_traffic_only` has a new name, and the same meaning."

  rename "enable_https_traffic_only" {
    to = "https_traffic_only_enabled"
  }
}

rule "storage-cross-tenant-4" {
  resource = "azurerm_storage_account"
  why      = "`cross_tenant_replication_enabled` now defaults to false, which would stop replication to other tenants."
  effect   = "changes_access"

  pin "cross_tenant_replication_enabled" {
    introduced = "3.5.0"
    value      = true
  }
}

rule "storage-sas-version-4" {
  data   = "azurerm_storage_account_sas"
  why    = "`signed_version` has a later default, which would change the token and all that holds it."
  effect = "disrupts"

  pin "signed_version" {
    value = "2017-07-29"
  }
}

rule "storage-hsm-key-4" {
  resource = "azurerm_storage_account_customer_managed_key"
  why      = "`key_vault_id` no longer takes a managed HSM."
  effect   = "none"

  advise {
    set      = "key_vault_id"
    matching = "*/managedHSMs/*"
    remedy   = "Name the key by its URL: in `key_vault_key_id`, or before 4.58 in `managed_hsm_key_id`."
  }
}

rule "storage-directory-4" {
  resource = "azurerm_storage_share_directory"
  why      = "A directory now names its share by URL."
  effect   = "none"
  risk     = <<-TEXT
    The URL is that of Azure's public cloud. In another cloud, or for an account with DNS zone endpoints, correct its
    host.
  TEXT

  rewrite {
    takes = ["share_name", "storage_account_name"]

    write {
      storage_share_id = "https://${old.storage_account_name}.file.core.windows.net/${old.share_name}"
    }
  }

  keeps {
    equal = "https://${old.storage_account_name}.file.core.windows.net/${old.share_name}" == new.storage_share_id
  }
}

rule "storage-entity-4" {
  resource = "azurerm_storage_table_entity"
  data     = "azurerm_storage_table_entity"
  why      = "An entity now names its table by URL."
  effect   = "none"
  risk     = <<-TEXT
    The URL is that of Azure's public cloud. In another cloud, or for an account with DNS zone endpoints, correct its
    host.
  TEXT

  rewrite {
    takes = ["table_name", "storage_account_name"]

    write {
      storage_table_id = "https://${old.storage_account_name}.table.core.windows.net/Tables('${old.table_name}')"
    }
  }

  keeps {
    equal = (
      "https://${old.storage_account_name}.table.core.windows.net/Tables('${old.table_name}')" ==
      new.storage_table_id
    )
  }
}

rule "storage-entities-lookup-4" {
  data       = "azurerm_storage_table_entities"
  checked_in = "3.117.1"
  why        = "The table is now named by URL."
  effect     = "none"
  risk       = <<-TEXT
    The URL is that of Azure's public cloud. In another cloud, or for an account with DNS zone endpoints, correct its
    host.
  TEXT

  rewrite {
    takes = ["table_name", "storage_account_name"]

    write {
      storage_table_id = "https://${old.storage_account_name}.table.core.windows.net/Tables('${old.table_name}')"
    }
  }

  keeps {
    equal = (
      "https://${old.storage_account_name}.table.core.windows.net/Tables('${old.table_name}')" ==
      new.storage_table_id
    )
  }
}

rule "cosmos-flags-4" {
  resource = "azurerm_cosmosdb_account"
  data     = "azurerm_cosmosdb_account"
  why      = "Booleans now end in `_enabled`. Their meaning is the same."

  rename "enable_automatic_failover" {
    to = "automatic_failover_enabled"
  }

  rename "enable_free_tier" {
    to = "free_tier_enabled"
  }

  rename "enable_multiple_write_locations" {
    to = "multiple_write_locations_enabled"
  }

  gone {
    paths  = "connection_strings"
    remedy = <<-TEXT
      Read `primary_sql_connection_string` for the first, or `primary_mongodb_connection_string` for MongoDB. The
      others have `secondary_` and `readonly_` in their names.
    TEXT
  }
}

rule "cosmos-ip-ranges-4" {
  resource = "azurerm_cosmosdb_account"
  why      = "`ip_range_filter` is now a set, and no longer a string with commas."
  effect   = "none"

  rename "ip_range_filter" {
    to    = "ip_range_filter"
    value = compact(split(",", old))
  }

  redirect "ip_range_filter" {
    to          = join(",", new.ip_range_filter)
    stays_valid = true
  }

  keeps {
    equal = toset(length(old.ip_range_filter) > 0 ? split(",", old.ip_range_filter) : []) == toset(new.ip_range_filter)
  }
}

rule "cosmos-partition-key-4" {
  resource = "azurerm_cosmosdb_sql_container"
  why      = "A container now takes a list of partition key paths."

  rewrite {
    takes = "partition_key_path"

    write {
      partition_key_paths = [old.partition_key_path]
    }
  }

  redirect "partition_key_path" {
    to = new.partition_key_paths[0]
  }

  keeps {
    equal = old.partition_key_path == new.partition_key_paths
  }
}

rule "cosmos-tls-4" {
  resource = "azurerm_cosmosdb_account"
  why      = <<-TEXT
    `minimal_tls_version` now defaults to `Tls12`, which Azure demands of all clients since 2025. Before, an account
    kept what it had.
  TEXT
  effect   = "changes_in_place"

  advise {
    unset       = "minimal_tls_version"
    stays_valid = true
    remedy      = "Compare with the plan. If it changes this, set the value that is in the state."
  }
}

rule "cassandra-sku-4" {
  resource = "azurerm_cosmosdb_cassandra_datacenter"
  why      = "`sku_name` now defaults to `Standard_E16s_v5`. Before, Azure chose."
  effect   = "disrupts"

  ignore "sku_name" {}
}

rule "redis-flags-4" {
  resource = "azurerm_redis_cache"
  data     = "azurerm_redis_cache"
  why      = "Booleans now end in `_enabled`. Their meaning is the same."

  rename "enable_non_ssl_port" {
    to = "non_ssl_port_enabled"
  }

  rename "redis_configuration.enable_authentication" {
    to = "authentication_enabled"
  }
}

rule "redis-family-4" {
  resource = "azurerm_redis_cache"
  why      = "`family` must now be in upper case."

  respell {
    paths  = "family"
    values = ["C", "P"]
  }
}

rule "redis-persistence-4" {
  resource = "azurerm_redis_cache"
  why      = "The login to the storage for backups no longer defaults to `SAS`."
  effect   = "changes_in_place"

  pin "redis_configuration.data_persistence_authentication_method" {
    introduced = "3.93.0"
    value      = "SAS"
    when       = old.rdb_backup_enabled || old.aof_backup_enabled
  }
}

rule "redis-enterprise-group-4" {
  resource = "azurerm_redis_enterprise_database"
  data     = "azurerm_redis_enterprise_database"
  why      = "The cluster's id names the resource group."

  remove {
    arguments = "resource_group_name"
  }
}

rule "servicebus-flags-4" {
  resource = "azurerm_servicebus_{queue,topic,subscription}"
  why      = "Booleans now end in `_enabled`. Their meaning is the same."

  rename "enable_batched_operations" {
    to = "batched_operations_enabled"
  }

  rename "enable_express" {
    to = "express_enabled"
  }

  rename "enable_partitioning" {
    to = "partitioning_enabled"
  }
}

rule "namespace-zones-4" {
  resource = "azurerm_{eventhub,servicebus}_namespace"
  data     = "azurerm_{eventhub,servicebus}_namespace"
  why      = "Azure now spreads a namespace over zones wherever the region has them."

  remove {
    arguments = "zone_redundant"
    reason    = "Azure decides this by the region"
  }
}

rule "namespace-tls-4" {
  resource = "azurerm_{eventhub,servicebus}_namespace"
  why      = <<-TEXT
    `minimum_tls_version` now defaults to 1.2, which Azure demands of all clients since 2025. Before, a namespace kept
    what it had.
  TEXT
  effect   = "changes_in_place"

  advise {
    unset       = "minimum_tls_version"
    stays_valid = true
    remedy      = "Compare with the plan. If it changes this, set the value that is in the state."
  }
}

rule "sql-immutable-backups-4" {
  resource   = ["azurerm_mssql_database", "azurerm_mssql_managed_database"]
  until      = "4.10.0"
  checked_in = "3.117.1"
  why        = "Releases before 4.10 have no setting for immutable backups."

  gone {
    paths  = "long_term_retention_policy.immutable_backups_enabled"
    remedy = "Upgrade to 4.10 or later."
  }
}

rule "postgres-key-4" {
  resource = "azurerm_postgresql_flexible_server"
  since    = "3.93.0"
  why      = "A `customer_managed_key` block must name its key."
  effect   = "none"

  advise {
    unset  = "customer_managed_key.key_vault_key_id"
    remedy = "Set the key that the server uses, or delete the block if it uses none."
  }
}

rule "analysis-power-bi-4" {
  resource = "azurerm_analysis_services_server"
  why      = "Booleans now end in `_enabled`. Their meaning is the same."

  rename "enable_power_bi_service" {
    to = "power_bi_service_enabled"
  }
}

rule "databricks-public-ip-4" {
  resource = "azurerm_databricks_workspace"
  why      = "`no_public_ip` now defaults to true, which would change how the clusters reach the internet."
  effect   = "changes_access"

  pin "custom_parameters.no_public_ip" {
    value = false
  }
}

rule "kusto-extensions-4" {
  resource = "azurerm_kusto_cluster"
  why      = "Each language extension is now a block that names its image, and only one engine is left."

  remove {
    arguments = "engine"
    reason    = "Azure has only one engine now"
  }

  rewrite {
    takes = "language_extensions"

    write {
      language_extensions {
        _over = old.language_extensions
        name  = split("_", item)[0]
        image = lookup({ "R" = "R", "PYTHON" = "Python3_6_5" }, item, "Python3_10_8")
      }
    }
  }

  keeps {
    equal = (
      [for it in old.language_extensions : {
        name  = split("_", it)[0]
        image = it == "R" ? "R" : it == "PYTHON" ? "Python3_6_5" : "Python3_10_8"
      }] ==
      new.language_extensions
    )
  }
}

rule "hdinsight-kafka-user-4" {
  resource = "azurerm_hdinsight_kafka_cluster"
  why      = "Azure names the user of a Kafka management node."

  gone {
    paths          = "roles.kafka_management_node.username"
    stays_readable = true
    remedy         = "Delete the argument; Azure chooses the name."
  }
}

rule "hdinsight-autoscale-4" {
  resource = "azurerm_hdinsight_interactive_query_cluster"
  why      = "Interactive Query no longer scales by load."

  gone {
    paths  = "roles.worker_node.autoscale.capacity"
    remedy = "Scale by schedule, with a `recurrence` block."
  }
}

rule "synapse-administrators-4" {
  resource = "azurerm_synapse_workspace"
  why      = "A workspace's Entra administrators are now resources of their own."

  extract {
    takes     = "aad_admin"
    otherwise = "Move it to an `azurerm_synapse_workspace_aad_admin`, and import that."

    resource "azurerm_synapse_workspace_aad_admin" {
      _when                = old.aad_admin
      _import              = "${self.id}/administrators/activeDirectory"
      synapse_workspace_id = self.id
      login                = old.aad_admin.login
      object_id            = old.aad_admin.object_id
      tenant_id            = old.aad_admin.tenant_id
    }
  }

  extract {
    takes     = "sql_aad_admin"
    otherwise = "Move it to an `azurerm_synapse_workspace_sql_aad_admin`, and import that."

    resource "azurerm_synapse_workspace_sql_aad_admin" {
      _when                = old.sql_aad_admin
      _import              = "${self.id}/sqlAdministrators/activeDirectory"
      synapse_workspace_id = self.id
      login                = old.sql_aad_admin.login
      object_id            = old.sql_aad_admin.object_id
      tenant_id            = old.sql_aad_admin.tenant_id
    }
  }

  keeps {
    equal = [
      old.aad_admin.login == new.azurerm_synapse_workspace_aad_admin.login,
      old.aad_admin.object_id == new.azurerm_synapse_workspace_aad_admin.object_id,
      old.aad_admin.tenant_id == new.azurerm_synapse_workspace_aad_admin.tenant_id,
      old.sql_aad_admin.login == new.azurerm_synapse_workspace_sql_aad_admin.login,
      old.sql_aad_admin.object_id == new.azurerm_synapse_workspace_sql_aad_admin.object_id,
      old.sql_aad_admin.tenant_id == new.azurerm_synapse_workspace_sql_aad_admin.tenant_id,
    ]
  }
}

rule "synapse-backups-4" {
  resource = "azurerm_synapse_sql_pool"
  why      = "`storage_account_type` is now required. It was `GRS`."

  fill "storage_account_type" {
    value = "GRS"
  }
}

rule "synapse-spark-4" {
  resource = "azurerm_synapse_spark_pool"
  why      = "`spark_version` is now required, and its old default of 2.4 is refused."
  effect   = "none"

  advise {
    unset  = "spark_version"
    remedy = "Set a version that Azure still runs, such as `3.4`, and test the jobs on it."
  }

  advise {
    set      = "spark_version"
    matching = "{2.4,3.1}"
    remedy   = "Set a version that Azure still runs, such as `3.4`, and test the jobs on it."
  }
}

rule "synapse-scan-mail-4" {
  resource = "azurerm_synapse_{sql_pool,workspace}_vulnerability_assessment"
  why      = "The results of scans now go to the subscription's administrators by default."
  effect   = "changes_in_place"
  differs  = "recurring_scans.email_subscription_admins_enabled"

  pin "recurring_scans.email_subscription_admins_enabled" {
    value = false
  }
}

rule "learning-public-access-4" {
  resource = "azurerm_machine_learning_workspace"
  why      = "A workspace is now open to public networks by default. Version 3 created it closed."
  effect   = "changes_access"

  remove {
    arguments = "public_access_behind_virtual_network_enabled"
    only_if   = !coalesce(old.public_access_behind_virtual_network_enabled, false)
    reason    = "it was switched off"
    otherwise = "Set `public_network_access_enabled` to the value that is in the state, and delete this."
  }

  ignore "public_network_access_enabled" {
    otherwise = <<-TEXT
      Version 3 did not close a workspace again that was opened outside Terraform. Where the plan changes the setting,
      write true.
    TEXT
  }

  pin "public_network_access_enabled" {
    value = false
  }
}

rule "learning-instance-location-4" {
  resource = "azurerm_machine_learning_compute_instance"
  why      = "A compute instance lies where its workspace does."

  remove {
    arguments = "location"
    reason    = "the workspace decides it"
  }
}

rule "learning-cluster-ssh-4" {
  resource = "azurerm_machine_learning_compute_cluster"
  why      = <<-TEXT
    `ssh_public_access_enabled` now defaults to false, and changing it replaces the cluster. Azure opened SSH on a
    cluster outside a virtual network, if that was made before 2.77 or outside Terraform.
  TEXT
  effect   = "replaces"

  ignore "ssh_public_access_enabled" {
    when = old.subnet_resource_id == null
  }
}

rule "iot-fallback-4" {
  resource = "azurerm_iothub"
  why      = "A `fallback_route` block is now switched on by default."
  effect   = "changes_in_place"

  pin "fallback_route.enabled" {
    value = false
  }
}

rule "iot-partitions-4" {
  resource = "azurerm_iothub"
  why      = "The built-in endpoint now defaults to four partitions, but a free hub has two."
  effect   = "changes_in_place"

  advise {
    unset       = "event_hub_partition_count"
    when        = old.sku.name == "F1"
    stays_valid = true
    remedy      = "Compare with the plan. If it changes this, set the value that is in the state."
  }
}
