# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

rule "hdinsight-storage-5" {
  resource = "azurerm_hdinsight_{hadoop,hbase,interactive_query,kafka,spark}_cluster"
  why      = <<-TEXT
    The ids in a cluster's storage blocks have new names. The provider neither carries them over in the state nor reads
    them from Azure, so it takes the new names for a change that replaces the cluster.
  TEXT
  effect   = "replaces"

  rename "storage_account.storage_container_id" {
    to = "storage_container_url"
  }

  rename "{storage_account,storage_account_gen2}.storage_resource_id" {
    to = "storage_account_id"
  }

  rename "storage_account_gen2.managed_identity_resource_id" {
    to = "user_assigned_identity_id"
  }

  advise {
    set            = "storage_account.storage_container_id"
    unless_ignored = "storage_account"
    remedy         = <<-TEXT
      To keep a cluster that exists, add `storage_account` to `ignore_changes`. `storage_container_url` takes the `url`
      of a container, not its `id`.
    TEXT
  }

  advise {
    set            = "storage_account_gen2.storage_resource_id"
    unless_ignored = "storage_account_gen2"
    remedy         = "To keep a cluster that exists, add `storage_account_gen2` to `ignore_changes`."
  }
}

rule "hdinsight-tls-5" {
  resource = "azurerm_hdinsight_{hadoop,hbase,interactive_query,kafka,spark}_cluster"
  why      = "`tls_min_version` is now required, and changing it replaces the cluster."
  effect   = "replaces"

  advise {
    unset  = "tls_min_version"
    remedy = "Set the version that is in the state. If that has none, set `1.2` and add it to `ignore_changes`."
  }
}

rule "data-factory-metrics-5" {
  resource = "azurerm_data_factory_pipeline"
  why      = "The argument's name was misspelled."

  rename "moniter_metrics_after_duration" {
    to = "monitor_metrics_after_duration"
  }
}

rule "data-factory-mysql-driver" {
  resource = "azurerm_data_factory_linked_service_mysql"
  since    = "4.75.0"
  until    = "5.0.0"
  why      = "The new `driver_version` defaults to `V1`, with which the provider refuses to create a linked service."
  effect   = "changes_in_place"
  adds     = "driver_version"

  advise {
    unset       = "driver_version"
    stays_valid = true
    remedy      = "One that exists keeps working. Before you create one, set `V2` and test its connection string."
  }
}

# `V1` is not pinned, since the provider refuses to create a linked service with it.
rule "data-factory-mysql-driver-5" {
  resource = "azurerm_data_factory_linked_service_mysql"
  why      = "`driver_version` now defaults to `V2`, which takes other connection options and maps some types differently."
  effect   = "disrupts"

  ignore "driver_version" {
    otherwise = "Set `V1` to keep a linked service that exists as it is, or set `V2` and test its pipelines."
  }
}

rule "data-factory-shared-runtime-5" {
  resource = "azurerm_data_factory_integration_runtime_self_hosted"
  why      = "The id of a shared runtime must now have the right letter case."
  effect   = "none"

  advise {
    set      = "rbac_authorization.resource_id"
    matching = "*/{resourcegroups,microsoft.datafactory,integrationruntimes}/*"
    remedy   = <<-TEXT
      Write `resourceGroups`, `Microsoft.DataFactory` and `integrationRuntimes` in it. If the plan then replaces the
      runtime, add `rbac_authorization` to `ignore_changes`.
    TEXT
  }
}

rule "synapse-spark-5" {
  resource = "azurerm_synapse_spark_pool"
  why      = "Spark 3.2 and 3.3 are no longer accepted."
  effect   = "none"

  advise {
    set    = "spark_version"
    when   = shows(old.spark_version, "3.2", "3.3")
    remedy = "Set `3.4` or `3.5`, and test the jobs on it."
  }
}

rule "power-bi-mode-5" {
  resource = "azurerm_powerbi_embedded"
  why      = "`mode` now defaults to `Gen2`, and changing it replaces the capacity."
  effect   = "replaces"

  pin "mode" {
    value = "Gen1"
  }
}

rule "content-filter-severity-5" {
  resource = "azurerm_cognitive_account_rai_policy"
  why      = "A filter that has no levels had to name a `severity_threshold`, and now must not."
  effect   = "none"

  rewrite "content_filter" {
    takes = "severity_threshold"
    when  = contains(["Jailbreak", "Indirect Attack", "Protected Material Text", "Protected Material Code"], old.name)

    write {
      severity_threshold = contains(["Jailbreak", "Indirect Attack", "Protected Material Text", "Protected Material Code"], old.name) ? null : old.severity_threshold
    }
  }

  keeps {
    equal = (
      [for filter in old.content_filter : filter.severity_threshold if !contains(["Jailbreak", "Indirect Attack", "Protected Material Text", "Protected Material Code"], filter.name)] ==
      [for filter in new.content_filter : filter.severity_threshold if length(filter.severity_threshold) > 0]
    )
  }
}

rule "learning-storage-access" {
  resource = "azurerm_machine_learning_workspace"
  since    = "4.77.0"
  why      = <<-TEXT
    The new `storage_account_access_type` defaults to `AccessKey`, as Azure does. That switches back a workspace that
    was told outside this resource to use its identity.
  TEXT
  effect   = "changes_access"
  adds     = "storage_account_access_type"

  advise {
    unset       = "storage_account_access_type"
    when        = is_imported()
    stays_valid = true
    remedy      = "If the plan changes it, set `Identity`."
  }
}

rule "learning-file-share-5" {
  resource = "azurerm_machine_learning_datastore_fileshare"
  why      = "The id of the share now has `shares` for `fileshares`. The provider makes the same change in the state."
  effect   = "none"

  advise {
    set      = "storage_fileshare_id"
    matching = "*/fileshares/*"
    remedy   = "Write `/shares/` for `/fileshares/`, or read the `id` of the `azurerm_storage_share`."
  }
}

rule "databricks-key-vault-ids" {
  resource = "azurerm_databricks_workspace"
  stage    = "cleanup"
  since    = "5.2.0"
  why      = "A key in another subscription no longer needs the id of its vault."

  remove {
    arguments = "managed_{disk,services}_cmk_key_vault_id"
    reason    = "the provider ignores it"
  }
}

rule "databricks-root-key-vault-id" {
  resource = "azurerm_databricks_workspace_root_dbfs_customer_managed_key"
  stage    = "cleanup"
  since    = "5.2.0"
  why      = "A key in another subscription no longer needs the id of its vault."

  remove {
    arguments = "key_vault_id"
    reason    = "the provider ignores it"
  }
}
