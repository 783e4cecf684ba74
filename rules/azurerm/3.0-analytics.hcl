# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.0.0"

rule "data-factory-id" {
  resource = [
    "azurerm_data_factory_dataset_{azure_blob,binary,cosmosdb_sqlapi,delimited_text,http,json,mysql,parquet,postgresql,snowflake,sql_server_table}",
    "azurerm_data_factory_integration_runtime_{azure,azure_ssis,managed,self_hosted}",
    "azurerm_data_factory_linked_service_azure_{blob_storage,databricks,file_storage,function,sql_database,table_storage}",
    "azurerm_data_factory_linked_service_{cosmosdb,cosmosdb_mongoapi,data_lake_storage_gen2,key_vault,mysql}",
    "azurerm_data_factory_linked_service_{odata,postgresql,sftp,snowflake,sql_server,synapse,web}",
    "azurerm_data_factory_{pipeline,trigger_schedule}",
  ]
  why = "The parts of a data factory name it by id."

  rewrite {
    takes     = ["data_factory_name", "resource_group_name", "data_factory_id"]
    drops     = "resource_group_name"
    reason    = "the id holds that"
    otherwise = <<-TEXT
      Set `data_factory_id` to the `id` of the `azurerm_data_factory`, and delete `data_factory_name`,
      `resource_group_name`.
    TEXT

    write {
      data_factory_id = coalesce(old.data_factory_id, sibling(old.data_factory_name, "azurerm_data_factory.name", "id"))
    }
  }

  keeps {
    equal = coalesce(old.data_factory_id.name, old.data_factory_name) == new.data_factory_id.name
  }
}

rule "data-factory-odbc" {
  resource = "azurerm_data_factory_linked_service_odbc"
  why      = "The resource group follows from `data_factory_id`."

  remove {
    arguments = "resource_group_name"
    reason    = "the id holds that"
  }
}

rule "data-factory-columns" {
  resource = "azurerm_data_factory_dataset_snowflake"
  why      = "`structure_column` is gone."

  gone {
    paths  = "structure_column"
    remedy = "Describe the columns in `schema_column` blocks, with Snowflake's own type names."
  }
}

rule "data-factory-runtime-keys" {
  resource = "azurerm_data_factory_integration_runtime_self_hosted"
  why      = "The keys have new names."

  redirect "auth_key_1" {
    to = new.primary_authorization_key
  }

  redirect "auth_key_2" {
    to = new.secondary_authorization_key
  }
}

rule "data-factory-trigger" {
  resource = "azurerm_data_factory_trigger_schedule"
  why      = "A schedule was made stopped and then left as it was. It is now started unless the code says otherwise."
  effect   = "disrupts"

  ignore "activated" {
    otherwise = <<-TEXT
      If the trigger was started outside Terraform, the plan stops it. Set it to what the state says.
    TEXT
  }

  pin "activated" {
    value = false
  }
}

rule "data-factory-identity" {
  resource = "azurerm_data_factory"
  why      = <<-TEXT
    A factory without an `identity` block now loses its identity, and a customer-managed key needs one named.
  TEXT
  effect   = "changes_access"

  ignore "identity" {
    otherwise = "If the factory has an identity, add an `identity` block for it."
  }

  advise {
    unset       = "customer_managed_key_identity_id"
    when        = old.customer_managed_key_id != null
    stays_valid = true
    remedy      = "Set it to the user-assigned identity that reads the key."
  }
}

rule "data-lake-gen1" {
  resource = [
    "azurerm_data_lake_analytics_{account,firewall_rule}",
    "azurerm_data_lake_store{,_file,_firewall_rule,_virtual_network_rule}",
    "azurerm_data_share_dataset_data_lake_gen1",
  ]
  data   = ["azurerm_data_lake_store", "azurerm_data_share_dataset_data_lake_gen1"]
  why    = "Azure has retired the first generation of Data Lake."
  effect = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Move the data to a storage account with `is_hns_enabled` and an `azurerm_storage_data_lake_gen2_filesystem`.
      Delete the block, and take it out of the state with `terraform state rm`.
    TEXT
  }
}

rule "hdinsight-settings" {
  resource = "azurerm_hdinsight_{hadoop,hbase,interactive_query,kafka,spark}_cluster"
  why      = "A cluster's gateway is always on, and its workers have no minimum."

  remove {
    arguments = ["gateway.enabled", "roles.worker_node.min_instance_count"]
    reason    = "Azure no longer has such a setting"
  }
}

rule "kafka-proxy-group" {
  resource = "azurerm_hdinsight_kafka_cluster"
  why      = "The REST proxy must name its security group."
  effect   = "none"

  advise {
    unset  = "rest_proxy.security_group_name"
    remedy = "Set it to the display name of the group in `security_group_id`."
  }
}

rule "hdinsight-retired" {
  resource = "azurerm_hdinsight_{ml_services,rserver,storm}_cluster"
  why      = "HDInsight 4.0 has no ML Services, R Server or Storm."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Move the work to an `azurerm_hdinsight_spark_cluster`. Delete the block, and take it out of the state with
      `terraform state rm`.
    TEXT
  }
}

rule "kusto-switches-3" {
  resource = "azurerm_kusto_cluster"
  why      = "The switches have new names, and a cluster now stops when idle unless the code says otherwise."
  effect   = "disrupts"

  rename "enable_auto_stop" {
    to = "auto_stop_enabled"
  }

  rename "enable_disk_encryption" {
    to = "disk_encryption_enabled"
  }

  rename "enable_purge" {
    to = "purge_enabled"
  }

  rename "enable_streaming_ingest" {
    to = "streaming_ingestion_enabled"
  }

  advise {
    unset       = "auto_stop_enabled"
    when        = !written(old.enable_auto_stop)
    stays_valid = true
    remedy      = "If the state says false, set that."
  }

  advise {
    set      = "trusted_external_tenants"
    matching = "MyTenantOnly"
    remedy   = "Write `[]`, which means the same."
  }
}

rule "kusto-principal" {
  resource = "azurerm_kusto_database_principal"
  why      = "Database principals are now assignments."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Declare an `azurerm_kusto_database_principal_assignment` with `principal_id`, `principal_type`, `tenant_id` and
      `role`. Take the old resource out of the state with `terraform state rm`, and import the assignment.
    TEXT
  }
}

rule "purview-identity" {
  resource = "azurerm_purview_account"
  why      = "An account must declare the identity that it always had, and Azure sizes it by itself."

  remove {
    arguments = "sku_name"
    reason    = "Azure no longer has such a setting"
  }

  fill "identity" {
    write {
      identity {
        type = "SystemAssigned"
      }
    }
  }
}

rule "synapse-identity" {
  resource = "azurerm_synapse_workspace"
  why      = "A workspace must declare the identity that it always had."
  effect   = "changes_access"

  pin "identity" {
    write {
      identity {
        type = "SystemAssigned"
      }
    }
  }
}

rule "synapse-key-name" {
  resource = "azurerm_synapse_workspace_key"
  why      = "A misspelt argument was renamed, and is required."

  rename "cusomter_managed_key_name" {
    to = "customer_managed_key_name"
  }
}

rule "synapse-role-names" {
  resource = "azurerm_synapse_role_assignment"
  why      = "Three roles have only their new names now."

  respell {
    paths = "role_name"
    renamed = {
      "Apache Spark Admin" = "Apache Spark Administrator"
      "Sql Admin"          = "Synapse SQL Administrator"
      "Workspace Admin"    = "Synapse Administrator"
    }
  }
}

rule "synapse-spark-3" {
  resource = "azurerm_synapse_spark_pool"
  why      = "Azure has retired Spark 3.0."
  effect   = "none"

  advise {
    set      = "spark_version"
    matching = "3.0"
    remedy   = "Move the pool to a later version."
  }
}

rule "machine-learning-sku" {
  resource = "azurerm_machine_learning_workspace"
  why      = "The Enterprise edition became part of Basic."
  effect   = "none"

  advise {
    set      = "sku_name"
    matching = "Enterprise"
    remedy   = "Use `Basic`."
  }
}

rule "cognitive-network" {
  resource = "azurerm_cognitive_account"
  why      = "A misspelt argument was renamed, and each allowed subnet is now a block."

  rename "outbound_network_access_restrited" {
    to = "outbound_network_access_restricted"
  }

  rewrite "network_acls" {
    takes = "virtual_network_subnet_ids"

    write {
      virtual_network_rules {
        _over = old.virtual_network_subnet_ids

        subnet_id = item
      }
    }
  }

  keeps "network_acls" {
    equal = (
      toset(coalesce(old.virtual_network_subnet_ids, old.virtual_network_rules.subnet_id)) ==
      toset(new.virtual_network_rules.subnet_id)
    )
  }
}
