# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.20.0"

rule "storage-account-id" {
  resource = "azurerm_storage_{container,share}"
  stage    = "cleanup"
  why      = "Containers and shares now name their account by id. The provider makes this change in place."

  gone {
    paths  = "storage_account_name"
    remedy = <<-TEXT
      Set `storage_account_id` to the account's `id` instead. The resource's `id` then changes from a URL to the id in
      Resource Manager.
    TEXT
  }
}

rule "storage-manager-id" {
  resource = "azurerm_storage_{container,share}"
  data     = "azurerm_storage_{container,share}"
  stage    = "cleanup"
  why      = "`id` takes the place of `resource_manager_id`, once the account is named by id."

  gone {
    paths  = "resource_manager_id"
    remedy = "Set `storage_account_id`, and then read `id`. For a role on a share, read `rbac_scope_id`."
  }
}

rule "eventhub-namespace-id" {
  resource      = "azurerm_eventhub"
  stage         = "cleanup"
  since         = "4.12.0"
  required_from = "5.0.0"
  why           = "An event hub now names its namespace by id."

  rewrite {
    takes     = ["namespace_name", "resource_group_name"]
    otherwise = "Set `namespace_id` to the `id` of the namespace instead."

    write {
      namespace_id = id_of(
        "azurerm_eventhub_namespace",
        { name = old.namespace_name, resource_group_name = old.resource_group_name },
        "${id_of("azurerm_resource_group", { name = old.resource_group_name }, "/subscriptions/${provider_data("azurerm_client_config.subscription_id")}/resourceGroups/${item}")}/providers/Microsoft.EventHub/namespaces/${item}",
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

rule "storage-website" {
  resource      = "azurerm_storage_account"
  stage         = "cleanup"
  since         = "4.9.0"
  required_from = "5.0.0"
  why           = "The static website is now a resource of its own."
  steps         = <<-TEXT
    The plan creates an `azurerm_storage_account_static_website`. That only sends the settings that the account has.
  TEXT

  extract {
    takes = "static_website"

    resource "azurerm_storage_account_static_website" {
      _when              = old.static_website
      storage_account_id = self.id
      index_document     = old.static_website.index_document
      error_404_document = old.static_website.error_404_document
    }
  }

  keeps {
    equal = [
      old.static_website.index_document == new.azurerm_storage_account_static_website.index_document,
      old.static_website.error_404_document == new.azurerm_storage_account_static_website.error_404_document,
    ]
  }
}

rule "storage-queue-settings" {
  resource      = "azurerm_storage_account"
  stage         = "cleanup"
  since         = "4.9.0"
  required_from = "5.0.0"
  why           = "The settings for queues are now a resource of their own, where metrics are switched on by being there."

  extract {
    takes     = "queue_properties"
    only_if   = old.queue_properties.cors_rule || old.queue_properties.logging || old.queue_properties.hour_metrics.enabled || old.queue_properties.minute_metrics.enabled
    otherwise = <<-TEXT
      Move the settings to an `azurerm_storage_account_queue_properties`, and import that by the id of the account.
      Leave out metrics that are switched off.
    TEXT

    resource "azurerm_storage_account_queue_properties" {
      _when              = old.queue_properties
      _import            = self.id
      storage_account_id = self.id

      cors_rule {
        _each = old.queue_properties.cors_rule
        _copy = ["allowed_headers", "allowed_methods", "allowed_origins", "exposed_headers", "max_age_in_seconds"]
      }

      logging {
        _each = old.queue_properties.logging
        _copy = ["delete", "read", "write", "version", "retention_policy_days"]
      }

      hour_metrics {
        _each = old.queue_properties.hour_metrics
        _when = old.enabled
        _copy = ["version", "include_apis", "retention_policy_days"]
      }

      minute_metrics {
        _each = old.queue_properties.minute_metrics
        _when = old.enabled
        _copy = ["version", "include_apis", "retention_policy_days"]
      }
    }
  }

  keeps {
    equal = [
      old.queue_properties.cors_rule == new.azurerm_storage_account_queue_properties.cors_rule,
      old.queue_properties.logging == new.azurerm_storage_account_queue_properties.logging,
      (
        [for metrics in old.queue_properties.hour_metrics : [metrics.version, metrics.include_apis, metrics.retention_policy_days] if metrics.enabled] ==
        [for metrics in new.azurerm_storage_account_queue_properties.hour_metrics : [metrics.version, metrics.include_apis, metrics.retention_policy_days]]
      ),
      (
        [for metrics in old.queue_properties.minute_metrics : [metrics.version, metrics.include_apis, metrics.retention_policy_days] if metrics.enabled] ==
        [for metrics in new.azurerm_storage_account_queue_properties.minute_metrics : [metrics.version, metrics.include_apis, metrics.retention_policy_days]]
      ),
    ]
  }
}

rule "logic-app-public-access" {
  resource      = "azurerm_logic_app_standard"
  stage         = "cleanup"
  since         = "4.12.0"
  required_from = "5.0.0"
  why           = "Public access is now set on the app itself, as a word."

  rewrite {
    takes     = ["site_config.public_network_access_enabled", "public_network_access"]
    otherwise = "Set `public_network_access` to `Enabled` or `Disabled` instead."

    write {
      public_network_access = coalesce(old.public_network_access, old.site_config.public_network_access_enabled ? "Enabled" : "Disabled")
    }
  }

  keeps {
    equal = (
      coalesce(old.public_network_access, old.site_config.public_network_access_enabled ? "Enabled" : "Disabled") ==
      new.public_network_access
    )
  }
}

rule "flow-log-target" {
  resource      = "azurerm_network_watcher_flow_log"
  stage         = "cleanup"
  since         = "4.11.0"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs       = "network_security_group_id"

  rename "network_security_group_id" {
    to = "target_resource_id"
  }
}

rule "nginx-unused" {
  resource = "azurerm_nginx_deployment"
  data     = "azurerm_nginx_deployment"
  stage    = "cleanup"
  until    = "5.0.0"
  why      = "Azure no longer has these settings of an NGINX deployment."

  gone {
    paths  = ["diagnose_support_enabled", "logging_storage_account", "managed_resource_group"]
    remedy = "Delete it. Metrics are always on, and logs need an `azurerm_monitor_diagnostic_setting`."
  }
}

rule "kusto-attached-cluster" {
  resource      = "azurerm_kusto_attached_database_configuration"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs       = "cluster_resource_id"

  rename "cluster_resource_id" {
    to = "cluster_id"
  }
}

rule "kusto-event-grid" {
  resource      = "azurerm_kusto_eventgrid_data_connection"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "Two arguments have new names, and the same meaning."
  differs       = ["eventgrid_resource_id", "managed_identity_resource_id"]

  rename "eventgrid_resource_id" {
    to = "eventgrid_event_subscription_id"
  }

  rename "managed_identity_resource_id" {
    to = "managed_identity_id"
  }
}
