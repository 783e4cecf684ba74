# Arguments that a type gained, and whose default changes what exists. The rest are in defaults-harmless.hcl.
# Each release is the first whose source has the argument.
provider = "hashicorp/azurerm"

rule "differential-backup-interval" {
  resource = "azurerm_mssql_database"
  since    = "3.4.0"
  until    = "4.6.0"
  why      = "The new `backup_interval_in_hours` defaults to 12, and Azure may have chosen 24."
  effect   = "changes_in_place"
  adds     = "short_term_retention_policy.backup_interval_in_hours"

  advise {
    unset       = "short_term_retention_policy.backup_interval_in_hours"
    stays_valid = true
    remedy      = "If the plan changes it from 24, set 24 to keep the schedule."
  }
}

rule "storage-cross-tenant" {
  resource = "azurerm_storage_account"
  since    = "3.5.0"
  until    = "4.0.0"
  why      = <<-TEXT
    The new `cross_tenant_replication_enabled` defaults to true. Azure made it false on accounts that were created after
    15 December 2023.
  TEXT
  effect   = "changes_access"
  adds     = "cross_tenant_replication_enabled"

  advise {
    unset       = "cross_tenant_replication_enabled"
    when        = coalesce(old.account_kind, "StorageV2") != "FileStorage"
    stays_valid = true
    remedy      = "Set it to false, unless the account replicates to another tenant."
  }
}

# `when` fails only for the id of a type that this release left alone.
rule "linux-web-app-subnet" {
  resource = "azurerm_app_service_virtual_network_swift_connection"
  since    = "3.12.0"
  why      = <<-TEXT
    A Linux web app or slot now manages its own `virtual_network_subnet_id`. Where that is unset, the next apply takes
    the app out of the subnet that this resource put it in. Before 3.16, it replaces the app.
  TEXT
  effect   = "changes_access"

  advise {
    declared    = true
    when        = sibling(old.app_service_id, "azurerm_{app_service,function_app,linux_function_app,windows_function_app,windows_web_app,logic_app_standard}.id", "id") == null
    stays_valid = true
    remedy      = "If it connects a Linux web app, add `virtual_network_subnet_id` to that app's `ignore_changes`."
  }
}

# `when` fails only for the id of a type that this release left alone.
rule "app-subnet" {
  resource = "azurerm_app_service_virtual_network_swift_connection"
  since    = "3.16.0"
  why      = <<-TEXT
    Windows web apps, Linux and Windows function apps and their slots now manage their own `virtual_network_subnet_id`.
    Where that is unset, the next apply takes the app out of the subnet that this resource put it in.
  TEXT
  effect   = "changes_access"

  advise {
    declared    = true
    when        = sibling(old.app_service_id, "azurerm_{app_service,function_app,linux_web_app,logic_app_standard}.id", "id") == null
    stays_valid = true
    remedy      = "If it connects such an app, add `virtual_network_subnet_id` to that app's `ignore_changes`."
  }
}

rule "image-architecture" {
  resource = "azurerm_shared_image"
  since    = "3.19.0"
  until    = "3.23.0"
  why      = "The new `architecture` forces replacement, and stays empty in the state where Azure reports none."
  effect   = "replaces"
  adds     = "architecture"

  advise {
    unset       = "architecture"
    stays_valid = true
    remedy      = "Upgrade to 3.23 or later, which takes such an image for `x64`."
  }
}

rule "service-bus-public-access" {
  resource = "azurerm_servicebus_namespace_network_rule_set"
  since    = "3.21.0"
  why      = <<-TEXT
    The namespace has a new `public_network_access_enabled` of its own. It defaults to true, which opens what this rule set
    shut.
  TEXT
  effect   = "changes_access"

  advise {
    set         = "public_network_access_enabled"
    matching    = "false"
    or_unknown  = true
    stays_valid = true
    remedy      = "Give the namespace's `public_network_access_enabled` the same value."
  }
}

# `when` fails only for the id of a type that this release left alone.
rule "logic-app-subnet" {
  resource = "azurerm_app_service_virtual_network_swift_connection"
  since    = "3.23.0"
  why      = <<-TEXT
    A standard logic app now manages its own `virtual_network_subnet_id`. Where that is unset, the next apply takes the
    app out of the subnet that this resource put it in.
  TEXT
  effect   = "changes_access"

  advise {
    declared    = true
    when        = sibling(old.app_service_id, "azurerm_{app_service,function_app,linux_function_app,linux_web_app,windows_function_app,windows_web_app}.id", "id") == null
    stays_valid = true
    remedy      = "If it connects a logic app, add `virtual_network_subnet_id` to that app's `ignore_changes`."
  }
}

rule "batch-node-communication" {
  resource = "azurerm_batch_pool"
  since    = "3.23.0"
  why      = "The new `inter_node_communication` defaults to `Enabled`, and Azure's own default is `Disabled`."
  effect   = "changes_access"
  adds     = "inter_node_communication"

  pin "inter_node_communication" {
    value = "Disabled"
  }
}

rule "cognitive-managed-key" {
  resource = "azurerm_cognitive_account_customer_managed_key"
  since    = "3.25.0"
  why      = <<-TEXT
    An account without the new `customer_managed_key` block removes the key that this resource sets. Later releases
    replace the account to do so.
  TEXT
  effect   = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Add `customer_managed_key` to the account's `ignore_changes`."
  }
}

rule "sql-machine-tempdb" {
  resource = "azurerm_mssql_virtual_machine"
  since    = "3.29.0"
  why      = "`temp_db_settings` now sets the number, size and growth of tempdb's files, which were left to SQL Server."
  effect   = "disrupts"
  adds = [
    "storage_configuration.temp_db_settings.data_file_{count,growth_in_mb,size_mb}",
    "storage_configuration.temp_db_settings.log_file_{growth,size}_mb",
  ]

  advise {
    unset = [
      "storage_configuration.temp_db_settings.data_file_{count,growth_in_mb,size_mb}",
      "storage_configuration.temp_db_settings.log_file_{growth,size}_mb",
    ]
    stays_valid = true
    remedy      = "Set them to what the server has. The defaults are 8 data files, with files of 256 MB that grow by 512 MB."
  }
}

rule "api-management-cipher" {
  resource = "azurerm_api_management"
  since    = "3.35.0"
  why      = <<-TEXT
    A `security` block now also manages the cipher `TLS_RSA_WITH_AES_256_GCM_SHA384`. A later update of the service
    switches it off, and the plan does not show that.
  TEXT
  effect   = "changes_access"
  adds     = "security.tls_rsa_with_aes256_gcm_sha384_ciphers_enabled"

  advise {
    unset       = "security.tls_rsa_with_aes256_gcm_sha384_ciphers_enabled"
    stays_valid = true
    remedy      = "Set it to true if a client has no other cipher."
  }
}

rule "threat-feed-lookback" {
  resource = "azurerm_sentinel_data_connector_threat_intelligence"
  since    = "3.44.0"
  why      = "The new `lookback_date` defaults to 1970 and forces replacement. Older connectors have another date."
  effect   = "replaces"
  adds     = "lookback_date"

  advise {
    unset       = "lookback_date"
    stays_valid = true
    remedy      = "Set the date that the plan shows as the old one, or add it to `ignore_changes`."
  }
}

rule "mariadb-tls" {
  resource = "azurerm_mariadb_server"
  since    = "3.47.0"
  until    = "4.0.0"
  why      = "The new `ssl_minimal_tls_version_enforced` defaults to `TLS1_2`. Older servers have no minimum."
  effect   = "changes_access"
  adds     = "ssl_minimal_tls_version_enforced"

  pin "ssl_minimal_tls_version_enforced" {
    value = "TLSEnforcementDisabled"
  }
}

rule "hub-gateway-traffic" {
  resource = "azurerm_express_route_gateway"
  since    = "3.48.0"
  why      = <<-TEXT
    The new `allow_non_virtual_wan_traffic` defaults to false, which cuts off networks outside the virtual WAN that come
    over the circuit. Azure left it true on gateways that are older than the setting.
  TEXT
  effect   = "changes_access"
  adds     = "allow_non_virtual_wan_traffic"

  ignore "allow_non_virtual_wan_traffic" {}
}

rule "sql-server-key" {
  resource = "azurerm_mssql_server_transparent_data_encryption"
  since    = "3.56.0"
  why      = <<-TEXT
    The server has a new `transparent_data_encryption_key_vault_key_id`. Where that is unset, each plan takes away the key
    that this resource sets.
  TEXT
  effect   = "changes_access"

  advise {
    set         = "key_vault_key_id"
    stays_valid = true
    remedy      = "Add `transparent_data_encryption_key_vault_key_id` to the server's `ignore_changes`."
  }
}

rule "learning-instance-address" {
  resource = "azurerm_machine_learning_compute_instance"
  since    = "3.60.0"
  until    = "4.67.0"
  why      = <<-TEXT
    The new `node_public_ip_enabled` defaults to true and forces replacement. It is read as false whenever Azure reports
    no public address for the instance.
  TEXT
  effect   = "replaces"
  adds     = "node_public_ip_enabled"

  advise {
    unset       = "node_public_ip_enabled"
    stays_valid = true
    remedy      = "Add it to `ignore_changes`, or upgrade to 4.67 or later, which reads the setting itself."
  }
}

rule "model-capacity" {
  resource = "azurerm_cognitive_deployment"
  since    = "3.64.0"
  why      = <<-TEXT
    The new `capacity` defaults to 1, a thousand tokens a minute, which throttles a deployment that has more. Before
    3.75, the change also replaces it.
  TEXT
  effect   = "disrupts"
  adds     = "scale.capacity"

  checked_in = "3.64.0"

  advise {
    unset       = "scale.capacity"
    stays_valid = true
    remedy      = "Set the capacity that `az cognitiveservices account deployment show` prints."
  }
}

rule "teams-environment" {
  resource = "azurerm_bot_channel_ms_teams"
  since    = "3.73.0"
  why      = "The new `deployment_environment` defaults to `CommercialDeployment`, which is not the API's own default."
  effect   = "changes_in_place"
  adds     = "deployment_environment"

  advise {
    unset       = "deployment_environment"
    stays_valid = true
    remedy      = "Set `GCCModerateDeployment` for a bot in the government cloud. Otherwise accept the update."
  }
}

rule "image-replica-deletion" {
  resource = "azurerm_shared_image_version"
  since    = "3.74.0"
  why      = <<-TEXT
    The new `deletion_of_replicated_locations_enabled` defaults to false and forces replacement. Older versions of an
    image were made without that protection, and Azure may report true or nothing for them.
  TEXT
  effect   = "replaces"
  adds     = "deletion_of_replicated_locations_enabled"

  ignore "deletion_of_replicated_locations_enabled" {}
}

rule "grafana-version" {
  resource = "azurerm_dashboard_grafana"
  since    = "3.83.0"
  until    = "4.0.0"
  why      = "The new `grafana_major_version` defaults to 9, and replaces an instance that runs another version."
  effect   = "replaces"
  adds     = "grafana_major_version"

  advise {
    unset       = "grafana_major_version"
    stays_valid = true
    remedy      = "Set the version that `az grafana show` prints. If this release refuses it, add it to `ignore_changes`."
  }
}

rule "express-route-traffic" {
  resource = "azurerm_virtual_network_gateway"
  since    = "3.84.0"
  why      = <<-TEXT
    Two new switches default to false, which cuts off the virtual networks and virtual WANs that come over an ExpressRoute
    circuit. Azure left them true on gateways that are older than the settings.
  TEXT
  effect   = "changes_access"
  adds     = "{remote_vnet,virtual_wan}_traffic_enabled"

  ignore "{remote_vnet,virtual_wan}_traffic_enabled" {
    when = lower(old.type) == "expressroute"
  }
}

rule "logic-app-public-endpoint" {
  resource = "azurerm_logic_app_standard"
  since    = "3.86.0"
  until    = "4.40.0"
  why      = <<-TEXT
    The new `public_network_access_enabled` defaults to true, and is sent with the next update. Until then, a private
    endpoint shuts the app's public one. The plan does not show the change.
  TEXT
  effect   = "changes_access"
  adds     = "site_config.public_network_access_enabled"

  advise {
    unset       = "site_config.public_network_access_enabled"
    stays_valid = true
    remedy      = "Set it to false if the app has a private endpoint, and otherwise to true."
  }
}

rule "service-bus-partitions" {
  resource = "azurerm_servicebus_namespace"
  since    = "3.93.0"
  why      = "The new `premium_messaging_partitions` defaults to 0 and forces replacement. A Premium namespace has 1."
  effect   = "replaces"
  adds     = "premium_messaging_partitions"

  pin "premium_messaging_partitions" {
    value = 1
    when  = old.sku == "Premium"
  }

  keeps {
    equal = (old.sku == "Premium") == (new.premium_messaging_partitions == 1)
  }
}

rule "backup-vault-soft-delete" {
  resource = "azurerm_data_protection_backup_vault"
  since    = "3.93.0"
  why      = "The new `soft_delete` defaults to `On`, for 14 days, and an older vault may have it off."
  effect   = "changes_in_place"
  adds     = "soft_delete"

  advise {
    unset       = "soft_delete"
    stays_valid = true
    remedy      = "If the plan switches it on, deleted backups are kept longer. Set `Off` to keep things as they are."
  }
}

rule "app-unmatched-traffic" {
  resource = "azurerm_{linux,windows}_{web_app,web_app_slot,function_app,function_app_slot}"
  since    = "3.95.0"
  guide    = "https://github.com/hashicorp/terraform-provider-azurerm/issues/25244"
  why      = <<-TEXT
    Azure denied the traffic that no IP restriction matched, as soon as there was one. The new default action is `Allow`,
    which opens the app to everyone.
  TEXT
  effect   = "changes_access"
  adds     = "site_config.{ip,scm_ip}_restriction_default_action"

  pin "site_config.ip_restriction_default_action" {
    value = "Deny"
    when  = is_argument(old.ip_restriction) ? length(old.ip_restriction) > 0 : old.ip_restriction
  }

  # The deployment site follows either the app's restrictions or its own.
  pin "site_config.scm_ip_restriction_default_action" {
    value = "Deny"
    when = (
      coalesce(old.scm_use_main_ip_restriction, false)
      ? (is_argument(old.ip_restriction) ? length(old.ip_restriction) > 0 : old.ip_restriction) || false
      : (is_argument(old.scm_ip_restriction) ? length(old.scm_ip_restriction) > 0 : old.scm_ip_restriction) || false
    )
  }

  keeps "site_config" {
    equal = (length(old.ip_restriction.action) > 0) == (new.ip_restriction_default_action == "Deny")
  }

  keeps "site_config" {
    equal = (length(old.scm_use_main_ip_restriction ? old.ip_restriction.action : old.scm_ip_restriction.action) > 0) == (new.scm_ip_restriction_default_action == "Deny")
  }
}

rule "storage-dns-endpoint" {
  resource = "azurerm_storage_account"
  since    = "3.97.0"
  until    = "3.97.1"
  why      = "The new `dns_endpoint_type` forces replacement, and stays empty in the state of an older account."
  effect   = "replaces"
  adds     = "dns_endpoint_type"

  advise {
    unset       = "dns_endpoint_type"
    stays_valid = true
    remedy      = "Upgrade to 3.97.1 or later, which takes it for `Standard`."
  }
}

rule "netapp-directory-site" {
  resource = "azurerm_netapp_account"
  since    = "3.97.0"
  why      = "The new `site_name` limits the search for domain controllers to the site `Default-First-Site-Name`."
  effect   = "disrupts"
  adds     = "active_directory.site_name"

  advise {
    unset       = "active_directory.site_name"
    stays_valid = true
    remedy      = "If the domain controllers are in another Active Directory site, name it."
  }
}

rule "postgres-public-access" {
  resource = "azurerm_postgresql_flexible_server"
  since    = "3.105.0"
  guide    = "https://github.com/hashicorp/terraform-provider-azurerm/issues/26098"
  why      = <<-TEXT
    `public_network_access_enabled` was an output, and is now an argument that defaults to true. A server in a subnet has
    no public access, and Azure refuses the change.
  TEXT
  effect   = "changes_access"
  adds     = "public_network_access_enabled"

  pin "public_network_access_enabled" {
    value = false
    when  = old.delegated_subnet_id != null
  }

  keeps {
    when  = old.delegated_subnet_id == null
    equal = (old.delegated_subnet_id == null) == new.public_network_access_enabled
  }
}

rule "monitor-link-access" {
  resource = "azurerm_monitor_private_link_scope"
  since    = "3.109.0"
  why      = <<-TEXT
    The new access modes default to `Open`, which lets the linked networks reach workspaces outside the scope. Older
    releases left them to Azure, and a scope may have `PrivateOnly`.
  TEXT
  effect   = "changes_access"
  adds     = "{ingestion,query}_access_mode"

  ignore "{ingestion,query}_access_mode" {}
}

rule "inline-subnet-policies" {
  resource = "azurerm_virtual_network"
  since    = "4.0.0"
  why      = "A `subnet` block now sets `private_endpoint_network_policies` to `Disabled`. Before, the subnet kept what it had."
  effect   = "changes_access"
  adds     = "subnet.private_endpoint_network_policies"

  advise {
    unset       = "subnet.private_endpoint_network_policies"
    stays_valid = true
    remedy      = "If the plan changes it, set the old value, so that security groups and routes still apply to private endpoints."
  }
}

# Only the plan of an app shows that it runs in an environment.
rule "function-image-pull" {
  resource = "azurerm_service_plan"
  since    = "4.0.0"
  why      = <<-TEXT
    Function apps and their slots have a new `vnet_image_pull_enabled`. In an App Service Environment, the provider refuses
    its default of false.
  TEXT
  effect   = "none"

  advise {
    set         = "app_service_environment_id"
    stays_valid = true
    outcome     = "manual"
    remedy      = "Set `vnet_image_pull_enabled = true` in each function app and slot that runs on this plan."
  }
}

rule "ai-services-bypass" {
  resource = "azurerm_ai_services"
  since    = "4.24.0"
  why      = "The new `bypass` defaults to `AzureServices`, which lets trusted Azure services through the firewall."
  effect   = "changes_access"
  adds     = "network_acls.bypass"

  checked_in = "4.24.0"

  advise {
    unset       = "network_acls.bypass"
    when        = old.network_acls.default_action != "Allow"
    stays_valid = true
    remedy      = "If the plan changes it, set `None` to keep them out."
  }
}

rule "sql-express-assessment" {
  resource = "azurerm_mssql_server"
  since    = "4.26.0"
  why      = <<-TEXT
    The new `express_vulnerability_assessment_enabled` defaults to false. Defender for SQL switches the assessment on by
    itself, and the next apply would switch it off.
  TEXT
  effect   = "disrupts"
  adds     = "express_vulnerability_assessment_enabled"

  ignore "express_vulnerability_assessment_enabled" {}
}

rule "purview-event-hub" {
  resource = "azurerm_purview_account"
  since    = "4.35.0"
  why      = <<-TEXT
    The new `managed_event_hub_enabled` defaults to true. An account that has no Event Hubs namespace gets one, which is
    billed.
  TEXT
  effect   = "disrupts"
  adds     = "managed_event_hub_enabled"

  ignore "managed_event_hub_enabled" {}
}

rule "web-app-image-pull" {
  resource = "azurerm_service_plan"
  since    = "4.36.0"
  why      = <<-TEXT
    Linux web apps and their slots have a new `vnet_image_pull_enabled`. In an App Service Environment, the provider
    refuses its default of false.
  TEXT
  effect   = "none"

  advise {
    set         = "app_service_environment_id"
    when        = old.os_type == "Linux"
    stays_valid = true
    outcome     = "manual"
    remedy      = "Set `vnet_image_pull_enabled = true` in each Linux web app and slot that runs on this plan."
  }
}

# No pin, since a pool for which Azure reports no driver would be replaced by one.
rule "aks-pool-gpu-driver" {
  resource = "azurerm_kubernetes_cluster_node_pool"
  since    = "4.40.0"
  guide    = "https://github.com/hashicorp/terraform-provider-azurerm/issues/30990"
  why      = "The new `gpu_driver` forces replacement, and Azure reports `Install` for a pool with GPUs that leaves it unset."
  effect   = "replaces"
  adds     = "gpu_driver"

  ignore "gpu_driver" {
    when      = replace(lower(old.vm_size), "standard_n", "") != lower(old.vm_size)
    otherwise = "For a size of the N series, set it to `Install`. Other sizes need nothing."
  }
}

rule "aks-gpu-driver" {
  resource = "azurerm_kubernetes_cluster"
  since    = "4.40.0"
  guide    = "https://github.com/hashicorp/terraform-provider-azurerm/issues/30990"
  why      = "The new `gpu_driver` forces replacement, and Azure reports `Install` for a pool with GPUs that leaves it unset."
  effect   = "replaces"
  adds     = "default_node_pool.gpu_driver"

  advise {
    set            = "default_node_pool.vm_size"
    matching       = "[Ss]tandard_[Nn]*"
    when           = !written(old.default_node_pool.gpu_driver)
    unless_ignored = "default_node_pool.gpu_driver"
    stays_valid    = true
    remedy         = "Set `gpu_driver = \"Install\"` in `default_node_pool`, or add it to `ignore_changes`."
  }
}

rule "notification-zones" {
  resource = "azurerm_notification_hub_namespace"
  since    = "4.48.0"
  why      = <<-TEXT
    The new `zone_redundancy_enabled` defaults to false and forces replacement. In a region with zones, Azure may have
    made the namespace zone-redundant by itself.
  TEXT
  effect   = "replaces"
  adds     = "zone_redundancy_enabled"

  ignore "zone_redundancy_enabled" {}
}

rule "container-app-scaling" {
  resource = "azurerm_container_app"
  since    = "4.54.0"
  why      = <<-TEXT
    The provider now sets the scaler's cooldown and polling interval. Where Azure reports none for an older app, the
    update makes a new revision, which restarts the app.
  TEXT
  effect   = "disrupts"
  adds     = "template.{cooldown_period,polling_interval}_in_seconds"

  ignore "template.{cooldown_period,polling_interval}_in_seconds" {}
}

rule "kusto-script-level" {
  resource = "azurerm_kusto_script"
  since    = "4.58.0"
  why      = <<-TEXT
    The new `script_level` forces replacement, which runs the script again. It stays empty in the state if Azure reports
    none for an older script.
  TEXT
  effect   = "replaces"
  adds     = "script_level"

  advise {
    unset       = "script_level"
    stays_valid = true
    remedy      = "If the plan replaces the script, add it to `ignore_changes`."
  }
}

rule "grafana-size" {
  resource = "azurerm_dashboard_grafana"
  since    = "4.70.0"
  why      = "The new `sku_size` forces replacement, and stays empty in the state if Azure reports none for an older instance."
  effect   = "replaces"
  adds     = "sku_size"

  ignore "sku_size" {}
}
