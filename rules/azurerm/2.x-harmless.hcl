# Defaults that version 2 added or changed, and that leave a resource from version 1 as it is.
# A value that was set outside Terraform is still reset to the default.
provider = "hashicorp/azurerm"

harmless "feature-off-2" {
  why = "It switches on a feature that the old release could not ask for, and that is off unless asked for."

  added = {
    "azurerm_api_management.client_certificate_enabled"                                    = false
    "azurerm_api_management.gateway_disabled"                                              = false
    "azurerm_app_service.logs.detailed_error_messages_enabled"                             = false
    "azurerm_app_service.logs.failed_request_tracing_enabled"                              = false
    "azurerm_app_service.site_config.acr_use_managed_identity_credentials"                 = false
    "azurerm_app_service.site_config.scm_use_main_ip_restriction"                          = false
    "azurerm_app_service_slot.logs.detailed_error_messages_enabled"                        = false
    "azurerm_app_service_slot.logs.failed_request_tracing_enabled"                         = false
    "azurerm_app_service_slot.site_config.acr_use_managed_identity_credentials"            = false
    "azurerm_app_service_slot.site_config.scm_use_main_ip_restriction"                     = false
    "azurerm_application_insights.disable_ip_masking"                                      = false
    "azurerm_application_insights.force_customer_storage_for_profiler"                     = false
    "azurerm_application_insights.local_authentication_disabled"                           = false
    "azurerm_bastion_host.file_copy_enabled"                                               = false
    "azurerm_bastion_host.ip_connect_enabled"                                              = false
    "azurerm_bastion_host.shareable_link_enabled"                                          = false
    "azurerm_bastion_host.tunneling_enabled"                                               = false
    "azurerm_cognitive_account.outbound_network_access_restrited"                          = false
    "azurerm_container_group.container.volume.empty_dir"                                   = false
    "azurerm_container_registry.zone_redundancy_enabled"                                   = false
    "azurerm_cosmosdb_account.analytical_storage_enabled"                                  = false
    "azurerm_cosmosdb_account.enable_free_tier"                                            = false
    "azurerm_cosmosdb_account.geo_location.zone_redundant"                                 = false
    "azurerm_cosmosdb_account.local_authentication_disabled"                               = false
    "azurerm_cosmosdb_account.network_acl_bypass_for_azure_services"                       = false
    "azurerm_cosmosdb_account.virtual_network_rule.ignore_missing_vnet_service_endpoint"   = false
    "azurerm_data_factory_linked_service_data_lake_storage_gen2.use_managed_identity"      = false
    "azurerm_databricks_workspace.customer_managed_key_enabled"                            = false
    "azurerm_databricks_workspace.infrastructure_encryption_enabled"                       = false
    "azurerm_dedicated_host_group.automatic_placement_enabled"                             = false
    "azurerm_eventgrid_event_subscription.advanced_filtering_on_arrays_enabled"            = false
    "azurerm_eventhub_namespace.zone_redundant"                                            = false
    "azurerm_function_app.site_config.runtime_scale_monitoring_enabled"                    = false
    "azurerm_function_app.site_config.scm_use_main_ip_restriction"                         = false
    "azurerm_kubernetes_cluster.default_node_pool.ultra_ssd_enabled"                       = false
    "azurerm_kubernetes_cluster.private_cluster_public_fqdn_enabled"                       = false
    "azurerm_kubernetes_cluster_node_pool.ultra_ssd_enabled"                               = false
    "azurerm_monitor_metric_alert.criteria.skip_metric_validation"                         = false
    "azurerm_monitor_scheduled_query_rules_alert.auto_mitigation_enabled"                  = false
    "azurerm_point_to_site_vpn_gateway.connection_configuration.internet_security_enabled" = false
    "azurerm_recovery_services_vault.cross_region_restore_enabled"                         = false
    "azurerm_storage_account.blob_properties.change_feed_enabled"                          = false
    "azurerm_storage_account.blob_properties.last_access_time_enabled"                     = false
    "azurerm_storage_account.blob_properties.versioning_enabled"                           = false
    "azurerm_storage_account.infrastructure_encryption_enabled"                            = false
    "azurerm_storage_account.nfsv3_enabled"                                                = false
    "azurerm_virtual_network.vm_protection_enabled"                                        = false
    "azurerm_windows_virtual_machine.hotpatching_enabled"                                  = false
  }
}

harmless "no-value-2" {
  why = "-1 and 0 stand for no value. The provider reads that where Azure reports nothing."

  added = {
    "azurerm_express_route_circuit_peering.microsoft_peering_config.customer_asn"                                             = 0
    "azurerm_kubernetes_cluster.network_profile.load_balancer_profile.outbound_ports_allocated"                               = 0
    "azurerm_kubernetes_cluster_node_pool.spot_max_price"                                                                     = -1
    "azurerm_linux_virtual_machine.platform_fault_domain"                                                                     = -1
    "azurerm_log_analytics_workspace.daily_quota_gb"                                                                          = -1
    "azurerm_storage_management_policy.rule.actions.base_blob.delete_after_days_since_last_access_time_greater_than"          = -1
    "azurerm_storage_management_policy.rule.actions.base_blob.tier_to_archive_after_days_since_last_access_time_greater_than" = -1
    "azurerm_storage_management_policy.rule.actions.snapshot.change_tier_to_archive_after_days_since_creation"                = -1
    "azurerm_storage_management_policy.rule.actions.snapshot.change_tier_to_cool_after_days_since_creation"                   = -1
    "azurerm_windows_virtual_machine.platform_fault_domain"                                                                   = -1
  }
}

harmless "service-default-2" {
  why = "Older releases left it to Azure, which chose this value."

  added = {
    "azurerm_api_management.public_network_access_enabled"                                     = true
    "azurerm_api_management.virtual_network_type"                                              = "None"
    "azurerm_api_management_api.subscription_required"                                         = true
    "azurerm_api_management_diagnostic.operation_name_format"                                  = "Name"
    "azurerm_api_management_subscription.allow_tracing"                                        = true
    "azurerm_app_service.logs.application_logs.file_system_level"                              = "Off"
    "azurerm_app_service.site_config.ip_restriction.action"                                    = "Allow"
    "azurerm_app_service.site_config.ip_restriction.priority"                                  = 65000
    "azurerm_app_service_slot.logs.application_logs.file_system_level"                         = "Off"
    "azurerm_app_service_slot.site_config.ip_restriction.action"                               = "Allow"
    "azurerm_app_service_slot.site_config.ip_restriction.priority"                             = 65000
    "azurerm_application_insights.internet_ingestion_enabled"                                  = true
    "azurerm_application_insights.internet_query_enabled"                                      = true
    "azurerm_automation_account.public_network_access_enabled"                                 = true
    "azurerm_bastion_host.copy_paste_enabled"                                                  = true
    "azurerm_bastion_host.scale_units"                                                         = 2
    "azurerm_bastion_host.sku"                                                                 = "Basic"
    "azurerm_batch_account.public_network_access_enabled"                                      = true
    "azurerm_cognitive_account.local_auth_enabled"                                             = true
    "azurerm_cognitive_account.public_network_access_enabled"                                  = true
    "azurerm_container_registry.export_policy_enabled"                                         = true
    "azurerm_container_registry.network_rule_bypass_option"                                    = "AzureServices"
    "azurerm_container_registry.public_network_access_enabled"                                 = true
    "azurerm_cosmosdb_account.access_key_metadata_writes_enabled"                              = true
    "azurerm_cosmosdb_account.public_network_access_enabled"                                   = true
    "azurerm_data_factory.public_network_enabled"                                              = true
    "azurerm_disk_encryption_set.encryption_type"                                              = "EncryptionAtRestWithCustomerKey"
    "azurerm_eventgrid_domain.auto_create_topic_with_first_subscription"                       = true
    "azurerm_eventgrid_domain.auto_delete_topic_with_last_subscription"                        = true
    "azurerm_eventgrid_domain.local_auth_enabled"                                              = true
    "azurerm_eventgrid_domain.public_network_access_enabled"                                   = true
    "azurerm_eventgrid_topic.input_schema"                                                     = "EventGridSchema"
    "azurerm_eventgrid_topic.local_auth_enabled"                                               = true
    "azurerm_eventgrid_topic.public_network_access_enabled"                                    = true
    "azurerm_eventhub.status"                                                                  = "Active"
    "azurerm_express_route_circuit_peering.microsoft_peering_config.routing_registry_name"     = "NONE"
    "azurerm_firewall.threat_intel_mode"                                                       = "Alert"
    "azurerm_frontdoor.backend_pool_health_probe.enabled"                                      = true
    "azurerm_frontdoor.backend_pool_health_probe.probe_method"                                 = "GET"
    "azurerm_frontdoor.backend_pools_send_receive_timeout_seconds"                             = 60
    "azurerm_function_app.site_config.dotnet_framework_version"                                = "v4.0"
    "azurerm_function_app.site_config.ip_restriction.action"                                   = "Allow"
    "azurerm_function_app.site_config.ip_restriction.priority"                                 = 65000
    "azurerm_healthcare_service.public_network_access_enabled"                                 = true
    "azurerm_hpc_cache.mtu"                                                                    = 1500
    "azurerm_hpc_cache.ntp_server"                                                             = "time.windows.com"
    "azurerm_iothub.endpoint.authentication_type"                                              = "keyBased"
    "azurerm_iothub_dps.public_network_access_enabled"                                         = true
    "azurerm_iothub_endpoint_eventhub.authentication_type"                                     = "keyBased"
    "azurerm_iothub_endpoint_servicebus_queue.authentication_type"                             = "keyBased"
    "azurerm_iothub_endpoint_servicebus_topic.authentication_type"                             = "keyBased"
    "azurerm_iothub_endpoint_storage_container.authentication_type"                            = "keyBased"
    "azurerm_iothub_fallback_route.source"                                                     = "DeviceMessages"
    "azurerm_key_vault.soft_delete_retention_days"                                             = 90
    "azurerm_kubernetes_cluster.default_node_pool.os_disk_type"                                = "Managed"
    "azurerm_kubernetes_cluster.network_profile.load_balancer_profile.idle_timeout_in_minutes" = 30
    "azurerm_kubernetes_cluster.network_profile.outbound_type"                                 = "loadBalancer"
    "azurerm_kubernetes_cluster.public_network_access_enabled"                                 = true
    "azurerm_kubernetes_cluster.sku_tier"                                                      = "Free"
    "azurerm_kubernetes_cluster_node_pool.mode"                                                = "User"
    "azurerm_kubernetes_cluster_node_pool.os_disk_type"                                        = "Managed"
    "azurerm_kubernetes_cluster_node_pool.priority"                                            = "Regular"
    "azurerm_kubernetes_cluster_node_pool.scale_down_mode"                                     = "Delete"
    "azurerm_kusto_cluster.engine"                                                             = "V2"
    "azurerm_kusto_cluster.public_network_access_enabled"                                      = true
    "azurerm_kusto_eventhub_data_connection.compression"                                       = "None"
    "azurerm_lb.sku_tier"                                                                      = "Regional"
    "azurerm_lb_nat_pool.idle_timeout_in_minutes"                                              = 4
    "azurerm_linux_virtual_machine.extensions_time_budget"                                     = "PT1H30M"
    "azurerm_linux_virtual_machine.patch_mode"                                                 = "ImageDefault"
    "azurerm_linux_virtual_machine_scale_set.data_disk.create_option"                          = "Empty"
    "azurerm_linux_virtual_machine_scale_set.extensions_time_budget"                           = "PT1H30M"
    "azurerm_linux_virtual_machine_scale_set.scale_in_policy"                                  = "Default"
    "azurerm_log_analytics_workspace.internet_ingestion_enabled"                               = true
    "azurerm_log_analytics_workspace.internet_query_enabled"                                   = true
    "azurerm_logic_app_workflow.enabled"                                                       = true
    "azurerm_managed_disk.public_network_access_enabled"                                       = true
    "azurerm_mariadb_server.create_mode"                                                       = "Default"
    "azurerm_mariadb_server.public_network_access_enabled"                                     = true
    "azurerm_mysql_server.create_mode"                                                         = "Default"
    "azurerm_mysql_server.public_network_access_enabled"                                       = true
    "azurerm_mysql_server.ssl_minimal_tls_version_enforced"                                    = "TLSEnforcementDisabled"
    "azurerm_network_watcher_flow_log.traffic_analytics.interval_in_minutes"                   = 60
    "azurerm_policy_assignment.enforcement_mode"                                               = true
    "azurerm_postgresql_server.create_mode"                                                    = "Default"
    "azurerm_postgresql_server.public_network_access_enabled"                                  = true
    "azurerm_postgresql_server.ssl_minimal_tls_version_enforced"                               = "TLSEnforcementDisabled"
    "azurerm_public_ip.sku_tier"                                                               = "Regional"
    "azurerm_public_ip_prefix.ip_version"                                                      = "IPv4"
    "azurerm_redis_cache.patch_schedule.maintenance_window"                                    = "PT5H"
    "azurerm_redis_cache.public_network_access_enabled"                                        = true
    "azurerm_search_service.public_network_access_enabled"                                     = true
    "azurerm_security_center_subscription_pricing.resource_type"                               = "VirtualMachines"
    "azurerm_servicebus_queue.enable_batched_operations"                                       = true
    "azurerm_servicebus_queue.status"                                                          = "Active"
    "azurerm_servicebus_subscription.dead_lettering_on_filter_evaluation_error"                = true
    "azurerm_servicebus_subscription.status"                                                   = "Active"
    "azurerm_shared_image.hyper_v_generation"                                                  = "V1"
    "azurerm_sql_server.connection_policy"                                                     = "Default"
    "azurerm_storage_account.min_tls_version"                                                  = "TLS1_0"
    "azurerm_storage_account.queue_encryption_key_type"                                        = "Service"
    "azurerm_storage_account.shared_access_key_enabled"                                        = true
    "azurerm_storage_account.table_encryption_key_type"                                        = "Service"
    "azurerm_storage_share.enabled_protocol"                                                   = "SMB"
    "azurerm_virtual_wan.type"                                                                 = "Standard"
    "azurerm_web_application_firewall_policy.policy_settings.file_upload_limit_in_mb"          = 100
    "azurerm_web_application_firewall_policy.policy_settings.max_request_body_size_in_kb"      = 128
    "azurerm_web_application_firewall_policy.policy_settings.request_body_check"               = true
    "azurerm_windows_virtual_machine.extensions_time_budget"                                   = "PT1H30M"
    "azurerm_windows_virtual_machine.patch_mode"                                               = "AutomaticByOS"
    "azurerm_windows_virtual_machine_scale_set.data_disk.create_option"                        = "Empty"
    "azurerm_windows_virtual_machine_scale_set.extensions_time_budget"                         = "PT1H30M"
    "azurerm_windows_virtual_machine_scale_set.scale_in_policy"                                = "Default"
  }

  changed = {
    "azurerm_application_insights.retention_in_days"                  = [null, 90]
    "azurerm_container_group.container.ports.protocol"                = [null, "TCP"]
    "azurerm_iothub_dps.allocation_policy"                            = [null, "Hashed"]
    "azurerm_iothub_endpoint_storage_container.encoding"              = [null, "Avro"]
    "azurerm_postgresql_server.storage_profile.backup_retention_days" = [null, 7]
    "azurerm_servicebus_queue.enable_batched_operations"              = [null, true]
    "azurerm_shared_image_version.target_region.storage_account_type" = [null, "Standard_LRS"]
    "azurerm_traffic_manager_endpoint.endpoint_status"                = [null, "Enabled"]
  }
}

harmless "same-as-unset-2" {
  why = "One of the two is the empty value, which the provider sends for an argument that is not set."

  changed = {
    "azurerm_api_management.security.enable_backend_ssl30"  = [null, false]
    "azurerm_api_management.security.enable_backend_tls10"  = [null, false]
    "azurerm_api_management.security.enable_backend_tls11"  = [null, false]
    "azurerm_api_management.security.enable_frontend_ssl30" = [null, false]
    "azurerm_api_management.security.enable_frontend_tls10" = [null, false]
    "azurerm_api_management.security.enable_frontend_tls11" = [null, false]
    "azurerm_app_service.client_cert_enabled"               = [null, false]
    "azurerm_cdn_endpoint.is_compression_enabled"           = [false, null]
  }
}

harmless "only-if-set-2" {
  why = "Azure has a value only if one was set. So only a change that was made outside Terraform is now undone."

  no_longer_computed = [
    "*.tags",
    "azurerm_app_service_plan.app_service_environment_id",
    "azurerm_app_service_plan.per_site_scaling",
    "azurerm_application_gateway.ssl_policy.disabled_protocols",
    "azurerm_container_group.container.ports.port",
    "azurerm_kubernetes_cluster.enable_pod_security_policy",
  ]
}
