# Checked with builds of 3.62.1 and 4.74.0, and against the provider's source at 3.117.1 and 4.74.0.
provider = "hashicorp/azurerm"
since    = "4.0.0"

rule "provider-registration" {
  provider_block = true
  stage          = "cleanup"
  required_from  = "5.0.0"
  why            = "`resource_provider_registrations` has replaced `skip_provider_registration`."
  steps = [
    "Unset `ARM_SKIP_PROVIDER_REGISTRATION` wherever Terraform runs: the provider refuses it beside the new argument.",
    "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
  ]

  rewrite {
    takes = "skip_provider_registration"

    write {
      resource_provider_registrations = old.skip_provider_registration ? "none" : "legacy"
    }
  }

  keeps {
    equal = (old.skip_provider_registration ? "none" : "legacy") == new.resource_provider_registrations
  }
}

rule "app-service-types" {
  resource = [
    "azurerm_app_service",
    "azurerm_app_service_{active_slot,hybrid_connection,plan,slot,source_control_token}",
    "azurerm_function_app",
    "azurerm_function_app_slot",
  ]
  data   = ["azurerm_app_service", "azurerm_app_service_plan", "azurerm_function_app"]
  stage  = "cleanup"
  since  = "3.0.0"
  until  = "5.0.0"
  why    = "The first types for App Service are deprecated. Their successors have other arguments and defaults."
  effect = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = <<-TEXT
      Use `azurerm_service_plan`, `azurerm_source_control_token`, or the type for a Linux or Windows web app or
      function app. Add a `removed` block with `destroy = false` for the old address, and import the object at the new
      one.
    TEXT
  }
}

rule "scale-set-type" {
  resource = "azurerm_virtual_machine_scale_set"
  stage    = "cleanup"
  since    = "3.0.0"
  why      = "This type is deprecated in favour of one for each system."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = <<-TEXT
      Use `azurerm_linux_virtual_machine_scale_set` or `azurerm_windows_virtual_machine_scale_set`. Add a `removed`
      block with `destroy = false` for the old address, and import the object at the new one.
    TEXT
  }
}

rule "static-site-types" {
  resource = ["azurerm_static_site", "azurerm_static_site_custom_domain"]
  stage    = "cleanup"
  since    = "3.95.0"
  until    = "5.0.0"
  why      = "`azurerm_static_web_app` and its custom domain have replaced these types."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = <<-TEXT
      Change the type, and give a domain `static_web_app_id` for `static_site_id`. Add a `removed` block with `destroy
      = false` for the old address, and import the object at the new one.
    TEXT
  }
}

rule "packet-capture-type" {
  resource = "azurerm_network_packet_capture"
  stage    = "cleanup"
  since    = "3.36.0"
  until    = "5.0.0"
  why      = "This type is deprecated in favour of one for each kind of target."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Use `azurerm_virtual_machine_packet_capture` or `azurerm_virtual_machine_scale_set_packet_capture`."
  }
}

rule "databricks-key-type" {
  resource      = "azurerm_databricks_workspace_customer_managed_key"
  stage         = "cleanup"
  since         = "3.113.0"
  required_from = "5.0.0"
  why           = "This type has a new name."

  become "azurerm_databricks_workspace_root_dbfs_customer_managed_key" {
    import    = old.workspace_id
    otherwise = <<-TEXT
      Change the type to `azurerm_databricks_workspace_root_dbfs_customer_managed_key`.
      Then run `terraform state rm` on the old address, and import the object at the new one; nothing is destroyed.
    TEXT
  }
}

rule "postgres-single-server" {
  resource = [
    "azurerm_postgresql_{server,server_key,active_directory_administrator,configuration,database}",
    "azurerm_postgresql_{firewall_rule,virtual_network_rule}",
    "azurerm_data_protection_backup_{instance,policy}_postgresql",
  ]
  data   = "azurerm_postgresql_server"
  stage  = "cleanup"
  since  = "4.37.0"
  until  = "5.0.0"
  why    = <<-TEXT
    Azure has retired the single server for PostgreSQL. A flexible server is another object, so the data must move.
  TEXT
  effect = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Migrate to `azurerm_postgresql_flexible_server` and the types that go with it."
  }
}

rule "retiring-services" {
  resource = [
    "azurerm_automation_software_update_configuration",
    "azurerm_batch_certificate",
    "azurerm_hpc_cache",
    "azurerm_hpc_cache_{access_policy,blob_nfs_target,blob_target,nfs_target}",
    "azurerm_maps_creator",
    "azurerm_orbital_{contact,contact_profile,spacecraft}",
    "azurerm_security_center_auto_provisioning",
  ]
  data   = "azurerm_batch_certificate"
  stage  = "cleanup"
  until  = "5.0.0"
  why    = "Azure is retiring these services, and version 5 drops their types."
  effect = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = <<-TEXT
      Move off the service and destroy the resource. For updates use `azurerm_maintenance_configuration`, and for a
      pool's certificates the Key Vault extension.
    TEXT
  }
}

rule "batch-pool-certificates" {
  resource      = "azurerm_batch_pool"
  data          = "azurerm_batch_pool"
  stage         = "cleanup"
  since         = "4.58.0"
  required_from = "5.0.0"
  why           = "Azure has retired certificates in Batch accounts."

  gone {
    paths  = "certificate"
    remedy = "Fetch the certificate with the Key Vault extension, in an `extensions` block."
  }
}

rule "fleet-hub" {
  resource = "azurerm_kubernetes_fleet_manager"
  stage    = "cleanup"
  since    = "3.95.0"
  why      = "The provider no longer sends a fleet's hub profile."

  gone {
    paths  = "hub_profile"
    remedy = "Delete the block, and check that the plan does not replace the fleet."
  }
}

rule "servicebus-lookups" {
  data          = "azurerm_servicebus_{namespace_authorization_rule,namespace_disaster_recovery_config,queue,topic}"
  stage         = "cleanup"
  since         = "3.66.0"
  required_from = "5.0.0"
  why           = "These data sources now take the id of their namespace."

  rewrite {
    takes     = ["namespace_name", "resource_group_name"]
    otherwise = "Set `namespace_id` to the `id` of the namespace instead."

    write {
      namespace_id = id_of(
        "azurerm_servicebus_namespace",
        { name = old.namespace_name, resource_group_name = old.resource_group_name },
        "${id_of("azurerm_resource_group", { name = old.resource_group_name }, "/subscriptions/${provider_data("azurerm_client_config.subscription_id")}/resourceGroups/${item}")}/providers/Microsoft.ServiceBus/namespaces/${item}",
      )
    }
  }

  keeps {
    equal = [
      coalesce(old.namespace_id.name, old.namespace_name) == new.namespace_id.name,
      coalesce(old.namespace_id.resource_group_name, old.resource_group_name) == new.namespace_id.resource_group_name,
    ]
  }
}

rule "servicebus-subscription-lookup" {
  data          = "azurerm_servicebus_subscription"
  stage         = "cleanup"
  since         = "3.66.0"
  required_from = "5.0.0"
  why           = "This data source now takes the id of its topic."

  rewrite {
    takes     = ["namespace_name", "resource_group_name", "topic_name"]
    only_if   = written(old.topic_id) || (written(old.topic_name) && written(old.namespace_name) && written(old.resource_group_name))
    otherwise = "Set `topic_id` to the `id` of the topic instead."

    write {
      topic_id = id_of(
        "azurerm_servicebus_topic",
        {
          name         = old.topic_name,
          namespace_id = id_of("azurerm_servicebus_namespace", { name = old.namespace_name, resource_group_name = old.resource_group_name }),
        },
        "${id_of(
          "azurerm_servicebus_namespace",
          { name = old.namespace_name, resource_group_name = old.resource_group_name },
          "${id_of("azurerm_resource_group", { name = old.resource_group_name }, "/subscriptions/${provider_data("azurerm_client_config.subscription_id")}/resourceGroups/${item}")}/providers/Microsoft.ServiceBus/namespaces/${item}",
        )}/topics/${item}",
      )
    }
  }

  keeps {
    equal = coalesce(old.topic_id.name, old.topic_name) == new.topic_id.name
  }
}

rule "key-vault-contacts" {
  resource      = "azurerm_key_vault"
  stage         = "cleanup"
  since         = "3.99.0"
  required_from = "5.0.0"
  why           = "Certificate contacts are now a resource of their own."

  extract {
    takes     = "contact"
    otherwise = <<-TEXT
      Move them to an `azurerm_key_vault_certificate_contacts`, and import that as `VAULT_URI/certificates/contacts`.
    TEXT

    resource "azurerm_key_vault_certificate_contacts" {
      _when        = old.contact
      _import      = "${self.vault_uri}certificates/contacts"
      key_vault_id = self.id
      _copy        = ["contact"]
    }
  }

  keeps {
    equal = toset(old.contact) == toset(new.azurerm_key_vault_certificate_contacts.contact)
  }
}

rule "diagnostic-retention" {
  resource      = "azurerm_monitor_diagnostic_setting"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "Azure no longer applies the retention of a diagnostic setting."
  effect        = "none"
  differs       = "{enabled_log,metric}.retention_policy"

  remove {
    arguments = "{enabled_log,metric}.retention_policy"
    reason    = "Azure stopped applying it in September 2025"
  }

  advise {
    set        = "enabled_log.retention_policy.days"
    matching   = "[1-9]*"
    or_unknown = true
    when       = old.storage_account_id != null
    outcome    = "note"
    remedy     = "To expire the logs in the storage account, use an `azurerm_storage_management_policy`."
  }
}

rule "fusion-rule-name" {
  resource = "azurerm_sentinel_alert_rule_fusion"
  stage    = "cleanup"
  since    = "4.9.0"
  until    = "5.0.0"
  why      = "Azure has only one fusion rule, with a fixed name."

  gone {
    paths  = "name"
    remedy = "Delete the argument, and check that the plan does not replace the rule."
  }
}

rule "sql-machine-backup-encryption" {
  resource      = "azurerm_mssql_virtual_machine"
  stage         = "cleanup"
  since         = "4.20.0"
  required_from = "5.0.0"
  why           = "Backups are now encrypted wherever there is a password."
  differs       = "auto_backup.encryption_enabled"

  remove {
    arguments = "auto_backup.encryption_enabled"
    reason    = "the provider goes by `encryption_password` alone"
  }
}

rule "vault-soft-delete" {
  resource = "azurerm_recovery_services_vault"
  stage    = "cleanup"
  since    = "4.64.0"
  until    = "5.0.0"
  why      = "Azure now always keeps deleted backups for a while."

  remove {
    arguments = "soft_delete_enabled"
    only_if   = old.soft_delete_enabled
    reason    = "that is the default"
    otherwise = "Azure no longer lets it be switched off. Delete the argument."
  }
}

rule "kusto-network" {
  resource      = "azurerm_kusto_cluster"
  stage         = "cleanup"
  since         = "4.38.0"
  required_from = "5.0.0"
  why           = "Azure has ended the injection of clusters into virtual networks."

  gone {
    paths  = "virtual_network_configuration"
    remedy = "Reach the cluster through an `azurerm_private_endpoint`."
  }
}

rule "unused-arguments" {
  resource = "azurerm_container_group"
  stage    = "cleanup"
  why      = "The provider no longer uses this argument."

  gone {
    paths  = "network_profile_id"
    remedy = "Set `subnet_ids` instead, and check that the plan does not replace the group."
  }
}

rule "automation-key-source" {
  resource      = "azurerm_automation_account"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "An account with an `encryption` block uses the key that it names."

  remove {
    arguments = "encryption.key_source"
    reason    = "the provider ignores it"
  }
}

rule "signalr-live-trace" {
  resource = "azurerm_signalr_service"
  stage    = "cleanup"
  why      = "The live trace now has a block."

  gone {
    paths  = "live_trace_enabled"
    remedy = "Write a `live_trace` block, which also says which logs to trace."
  }
}

rule "windows-java-container" {
  resource = ["azurerm_windows_web_app", "azurerm_windows_web_app_slot"]
  stage    = "cleanup"
  since    = "3.39.0"
  why      = "Each kind of Java server now has an argument of its own."

  gone {
    paths  = "site_config.application_stack.{java_container,java_container_version}"
    remedy = "Set `tomcat_version` for Tomcat, or `java_embedded_server_enabled = true` for Java SE."
  }
}

rule "restore-point-collection-type" {
  resource      = "azurerm_restore_point_collection"
  stage         = "cleanup"
  since         = "3.112.0"
  required_from = "5.0.0"
  why           = "This type has a new name."

  become "azurerm_virtual_machine_restore_point_collection" {
    import    = "${id_of("azurerm_resource_group", { name = old.resource_group_name }, "/subscriptions/${provider_data("azurerm_client_config.subscription_id")}/resourceGroups/${item}")}/providers/Microsoft.Compute/restorePointCollections/${old.name}"
    otherwise = <<-TEXT
      Change the type to `azurerm_virtual_machine_restore_point_collection`.
      Then run `terraform state rm` on the old address, and import the object at the new one; nothing is destroyed.
    TEXT
  }
}
