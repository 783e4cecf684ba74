# From the plans of several releases of each major, and the schema in the source of every tag from 2.18.1 to 8.0.0.
provider = "hashicorp/google"
also     = "google-beta"

harmless "provider-settings" {
  why = "It only steers the provider, such as how it waits, creates or destroys, and the default does what older releases did."

  added = {
    "google_alloydb_cluster.skip_await_major_version_upgrade"                        = true
    "google_apigee_organization.retention"                                           = "DELETION_RETENTION_UNSPECIFIED"
    "google_bigquery_table.allow_resource_tags_on_deletion"                          = false
    "google_bigquery_table.ignore_auto_generated_schema"                             = false
    "google_bigtable_gc_policy.ignore_warnings"                                      = false
    "google_bigtable_instance.force_destroy"                                         = false
    "google_cloud_identity_group_membership.create_ignore_already_exists"            = false
    "google_cloud_run_service.autogenerate_revision_name"                            = false
    "google_cloud_tasks_queue.desired_state"                                         = "RUNNING"
    "google_colab_runtime.desired_state"                                             = "RUNNING"
    "google_compute_disk.create_snapshot_before_destroy"                             = false
    "google_compute_forwarding_rule.recreate_closed_psc"                             = false
    "google_compute_instance.attached_disk.force_attach"                             = false
    "google_compute_instance.boot_disk.force_attach"                                 = false
    "google_compute_instance_group_manager.wait_for_instances_status"                = "STABLE"
    "google_compute_network.delete_bgp_always_compare_med"                           = false
    "google_compute_per_instance_config.remove_instance_on_destroy"                  = false
    "google_compute_region_disk.create_snapshot_before_destroy"                      = false
    "google_compute_region_instance_group_manager.wait_for_instances_status"         = "STABLE"
    "google_compute_region_per_instance_config.remove_instance_on_destroy"           = false
    "google_compute_router_peer.zero_custom_learned_route_priority"                  = false
    "google_compute_service_attachment.send_propagated_connection_limit_if_zero"     = false
    "google_database_migration_service_migration_job.stop_on_warnings"               = true
    "google_database_migration_service_private_connection.create_without_validation" = false
    "google_dataflow_flex_template_job.create_ignore_already_exists"                 = false
    "google_dataproc_cluster.graceful_decommission_timeout"                          = "0s"
    "google_dataproc_job.wait_for_completion"                                        = false
    "google_dataproc_metastore_federation.deletion_protection"                       = false
    "google_datastream_connection_profile.create_without_validation"                 = false
    "google_datastream_private_connection.create_without_validation"                 = false
    "google_datastream_stream.create_without_validation"                             = false
    "google_dialogflow_cx_agent.delete_chat_engine_on_destroy"                       = false
    "google_discovery_engine_data_store.skip_default_schema_creation"                = false
    "google_dns_managed_zone.force_destroy"                                          = false
    "google_filestore_instance.desired_replica_state"                                = "READY"
    "google_firestore_field.skip_wait"                                               = false
    "google_firestore_index.skip_wait"                                               = false
    "google_iam_workforce_pool_provider_scim_tenant.hard_delete"                     = false
    "google_monitoring_notification_channel.force_delete"                            = false
    "google_notebooks_instance.desired_state"                                        = "ACTIVE"
    "google_privateca_certificate_authority.skip_grace_period"                       = false
    "google_secret_manager_regional_secret.deletion_protection"                      = false
    "google_secret_manager_secret.deletion_protection"                               = false
    "google_secret_manager_secret_version.is_secret_data_base64"                     = false
    "google_secret_manager_secret_version.secret_data_wo_version"                    = 0
    "google_spanner_instance.force_destroy"                                          = false
    "google_storage_bucket.lifecycle_rule.condition.send_age_if_zero"                = true
    "google_storage_insights_report_config.force_destroy"                            = false
    "google_storage_managed_folder.force_destroy"                                    = false
    "google_workbench_instance.desired_state"                                        = "ACTIVE"
  }

  changed = {
    "google_data_catalog_tag_template.force_delete" = [null, false]
  }

  no_longer_computed = [
    "google_project_access_approval_settings.project",
  ]
}

harmless "destroy-as-before" {
  why = "A destroy does with this policy what it did without one."

  added = {
    "*.deletion_policy"                                    = "DELETE"
    "google_alloydb_cluster.deletion_policy"               = "DEFAULT"
    "google_container_attached_cluster.deletion_policy"    = "DELETE"
    "google_datastream_private_connection.deletion_policy" = "FORCE"
    "google_firestore_database.deletion_policy"            = "ABANDON"
    "google_firestore_index.deletion_policy"               = "DELETE"
    "google_looker_instance.deletion_policy"               = "DEFAULT"
    "google_netapp_volume.deletion_policy"                 = "DEFAULT"
    "google_secret_manager_secret_version.deletion_policy" = "DELETE"
  }

  changed = {
    "google_bigtable_gc_policy.deletion_policy"            = [null, "DELETE"]
    "google_service_networking_connection.deletion_policy" = [null, "DELETE"]
    "google_sql_user.deletion_policy"                      = [null, "DELETE"]
    "google_storage_bucket_object.deletion_policy"         = [null, "DELETE"]
  }
}

harmless "feature-off" {
  why = "It switches on a feature that older releases could not, and is off by default."

  added = {
    "google_app_engine_application.iap.enabled"                                                      = false
    "google_bigquery_data_transfer_config.service_account_name"                                      = ""
    "google_bigquery_reservation.concurrency"                                                        = 0
    "google_bigquery_table.materialized_view.allow_non_incremental_definition"                       = false
    "google_billing_budget.all_updates_rule.enable_project_level_recipients"                         = false
    "google_compute_network_peering.export_custom_routes"                                            = false
    "google_compute_network_peering.import_custom_routes"                                            = false
    "google_compute_router_nat.enable_dynamic_port_allocation"                                       = false
    "google_compute_router_peer.enable_ipv6"                                                         = false
    "google_container_cluster.disable_l4_lb_firewall_reconciliation"                                 = false
    "google_container_cluster.enable_binary_authorization"                                           = false
    "google_container_cluster.enable_cilium_clusterwide_network_policy"                              = false
    "google_container_cluster.enable_fqdn_network_policy"                                            = false
    "google_container_cluster.enable_multi_networking"                                               = false
    "google_container_cluster.enable_shielded_nodes"                                                 = false
    "google_container_cluster.monitoring_config.advanced_datapath_observability_config.enable_relay" = false
    "google_container_cluster.node_config.spot"                                                      = false
    "google_container_cluster.node_pool.node_config.spot"                                            = false
    "google_container_node_pool.node_config.spot"                                                    = false
    "google_dataplex_datascan.data_quality_spec.rules.suspended"                                     = false
    "google_firestore_index.multikey"                                                                = false
    "google_healthcare_hl7_v2_store.reject_duplicate_message"                                        = false
    "google_logging_folder_sink.intercept_children"                                                  = false
    "google_logging_organization_sink.intercept_children"                                            = false
    "google_redis_instance.auth_enabled"                                                             = false
    "google_service_account.disabled"                                                                = false
    "google_spanner_database.enable_drop_protection"                                                 = false
    "google_sql_database_instance.settings.disk_autoresize_limit"                                    = 0
    "google_tpu_node.use_service_networking"                                                         = false
  }

  changed = {
    "google_container_cluster.enable_binary_authorization" = [null, false]
  }
}

harmless "service-default" {
  why = "Older releases left it to the service, which chose this value, and the provider reads it back."

  added = {
    "google_alloydb_cluster.cluster_type"                                                              = "PRIMARY"
    "google_artifact_registry_repository.mode"                                                         = "STANDARD_REPOSITORY"
    "google_bigtable_instance.cluster.node_scaling_factor"                                             = "NodeScalingFactor1X"
    "google_bigtable_instance.edition"                                                                 = "ENTERPRISE"
    "google_cloudbuild_trigger.build.timeout"                                                          = "600s"
    "google_cloudfunctions_function.ingress_settings"                                                  = "ALLOW_ALL"
    "google_compute_autoscaler.autoscaling_policy.cpu_utilization.predictive_method"                   = "NONE"
    "google_compute_autoscaler.autoscaling_policy.mode"                                                = "ON"
    "google_compute_ha_vpn_gateway.gateway_ip_version"                                                 = "IPV4"
    "google_compute_ha_vpn_gateway.stack_type"                                                         = "IPV4_ONLY"
    "google_compute_instance.scratch_disk.size"                                                        = 375
    "google_compute_instance_group_manager.instance_lifecycle_policy.default_action_on_failure"        = "REPAIR"
    "google_compute_instance_group_manager.instance_lifecycle_policy.on_failed_health_check"           = "DEFAULT_ACTION"
    "google_compute_instance_group_manager.list_managed_instances_results"                             = "PAGELESS"
    "google_compute_interconnect_attachment.encryption"                                                = "NONE"
    "google_compute_network.network_firewall_policy_enforcement_order"                                 = "AFTER_CLASSIC_FIREWALL"
    "google_compute_network_peering.export_subnet_routes_with_public_ip"                               = true
    "google_compute_network_peering.stack_type"                                                        = "IPV4_ONLY"
    "google_compute_network_peering.update_strategy"                                                   = "INDEPENDENT"
    "google_compute_node_group.maintenance_policy"                                                     = "DEFAULT"
    "google_compute_node_template.cpu_overcommit_type"                                                 = "NONE"
    "google_compute_region_autoscaler.autoscaling_policy.cpu_utilization.predictive_method"            = "NONE"
    "google_compute_region_autoscaler.autoscaling_policy.mode"                                         = "ON"
    "google_compute_region_backend_service.backend.balancing_mode"                                     = "CONNECTION"
    "google_compute_region_instance_group_manager.instance_lifecycle_policy.default_action_on_failure" = "REPAIR"
    "google_compute_region_instance_group_manager.instance_lifecycle_policy.on_failed_health_check"    = "DEFAULT_ACTION"
    "google_compute_region_instance_group_manager.list_managed_instances_results"                      = "PAGELESS"
    "google_compute_router.bgp.keepalive_interval"                                                     = 20
    "google_compute_router_nat.tcp_time_wait_timeout_sec"                                              = 120
    "google_compute_router_nat.type"                                                                   = "PUBLIC"
    "google_compute_router_peer.enable"                                                                = true
    "google_container_cluster.cluster_autoscaling.auto_provisioning_defaults.disk_size"                = 100
    "google_container_cluster.cluster_autoscaling.auto_provisioning_defaults.image_type"               = "COS_CONTAINERD"
    "google_container_cluster.cluster_autoscaling.autoscaling_profile"                                 = "BALANCED"
    "google_container_cluster.ip_allocation_policy.stack_type"                                         = "IPV4"
    "google_container_cluster.node_pool.upgrade_settings.strategy"                                     = "SURGE"
    "google_container_cluster.{,node_pool.}node_config.logging_variant"                                = "DEFAULT"
    "google_container_node_pool.node_config.logging_variant"                                           = "DEFAULT"
    "google_container_node_pool.upgrade_settings.strategy"                                             = "SURGE"
    "google_dataproc_metastore_service.hive_metastore_config.endpoint_protocol"                        = "THRIFT"
    "google_filestore_instance.networks.connect_mode"                                                  = "DIRECT_PEERING"
    "google_filestore_instance.protocol"                                                               = "NFS_V3"
    "google_firestore_database.point_in_time_recovery_enablement"                                      = "POINT_IN_TIME_RECOVERY_DISABLED"
    "google_firestore_index.api_scope"                                                                 = "ANY_API"
    "google_healthcare_hl7_v2_store.parser_config.version"                                             = "V1"
    "google_monitoring_uptime_check_config.http_check.request_method"                                  = "GET"
    "google_network_security_mirroring_endpoint_group.type"                                            = "DIRECT"
    "google_redis_instance.connect_mode"                                                               = "DIRECT_PEERING"
    "google_redis_instance.transit_encryption_mode"                                                    = "DISABLED"
    "google_vpc_access_connector.machine_type"                                                         = "e2-micro"
  }

  changed = {
    "google_cloud_run_v2_job.template.template.max_retries"        = [null, 3]
    "google_compute_backend_service.log_config.sample_rate"        = [null, 1]
    "google_compute_interconnect_attachment.admin_enabled"         = [null, true]
    "google_compute_region_backend_service.log_config.sample_rate" = [null, 1]
    "google_sql_database_instance.settings.activation_policy"      = [null, "ALWAYS"]
    "google_sql_database_instance.settings.disk_autoresize"        = [null, true]
    "google_sql_database_instance.settings.disk_autoresize_limit"  = [null, 0]
    "google_sql_database_instance.settings.disk_type"              = [null, "PD_SSD"]
  }
}

harmless "same-behaviour" {
  why = "The service treats an unset value like this one. Where it returns none, the plan may show an update that only names it."

  added = {
    "google_cloud_scheduler_job.attempt_deadline"                                                        = "180s"
    "google_compute_autoscaler.autoscaling_policy.metric.filter"                                         = "resource.type = gce_instance"
    "google_compute_subnetwork.log_config.filter_expr"                                                   = "true"
    "google_data_loss_prevention_job_trigger.inspect_job.storage_config.big_query_options.sample_method" = "TOP"
    "google_monitoring_uptime_check_config.content_matchers.matcher"                                     = "CONTAINS_STRING"
    "google_network_security_authz_policy.http_rules.from.not_sources.principals.principal_selector"     = "CLIENT_CERT_URI_SAN"
    "google_network_security_authz_policy.http_rules.from.sources.principals.principal_selector"         = "CLIENT_CERT_URI_SAN"
    "google_storage_transfer_job.schedule.repeat_interval"                                               = "86400s"
    "google_vertex_ai_featurestore_entitytype.monitoring_config.snapshot_analysis.staleness_days"        = 21
    "google_workstations_workstation_config.idle_action"                                                 = "STOP"
  }

  changed = {
    "google_beyondcorp_security_gateway.location"                                    = [null, "global"]
    "google_cloud_run_service.template.spec.containers.env.value"                    = [null, ""]
    "google_cloud_run_v2_job.template.template.containers.env.value"                 = [null, ""]
    "google_cloud_run_v2_service.template.containers.env.value"                      = [null, ""]
    "google_cloudiot_registry.log_level"                                             = [null, "NONE"]
    "google_compute_security_policy.rule.description"                                = [null, ""]
    "google_compute_security_policy.rule.match.versioned_expr"                       = [null, ""]
    "google_compute_service_attachment.consumer_accept_lists.{endpoint,network}_url" = [null, ""]
    "google_compute_service_attachment.consumer_accept_lists.project_id_or_num"      = [null, ""]
    "google_network_security_tls_inspection_policy.min_tls_version"                  = [null, "TLS_VERSION_UNSPECIFIED"]
    "google_network_security_tls_inspection_policy.tls_feature_profile"              = [null, "PROFILE_UNSPECIFIED"]
  }
}

harmless "global-location" {
  why = "Older releases always used this location, and a state upgrade fills it in."

  added = {
    "google_certificate_manager_certificate.location"       = "global"
    "google_certificate_manager_dns_authorization.location" = "global"
    "google_cloudbuild_trigger.location"                    = "global"
    "google_gke_hub_membership.location"                    = "global"
    "google_network_services_tls_route.location"            = "global"
  }
}

harmless "left-to-service" {
  why = "The default is gone. The provider keeps the value that is in the state, or takes it for the same as none."

  changed = {
    "google_cloudfunctions_function.max_instances"                                     = [0, null]
    "google_compute_router_nat.enable_dynamic_port_allocation"                         = [false, null]
    "google_container_cluster.enable_l4_ilb_subsetting"                                = [false, null]
    "google_container_cluster.enable_shielded_nodes"                                   = [false, null]
    "google_container_cluster.logging_service"                                         = ["logging.googleapis.com/kubernetes", null]
    "google_container_cluster.monitoring_service"                                      = ["monitoring.googleapis.com/kubernetes", null]
    "google_container_cluster.node_pool_defaults.node_config_defaults.logging_variant" = ["DEFAULT", null]
    "google_datastream_connection_profile.create_without_validation"                   = [false, null]
    "google_kms_crypto_key.skip_initial_version_creation"                              = [false, null]
    "google_network_services_authz_extension.wire_format"                              = ["EXT_PROC_GRPC", null]
    "google_redis_instance.read_replicas_mode"                                         = ["READ_REPLICAS_DISABLED", null]
    "google_secret_manager_regional_secret_version.is_secret_data_base64"              = [false, null]
    "google_secret_manager_secret_version.is_secret_data_base64"                       = [false, null]
    "google_spanner_instance.num_nodes"                                                = [1, null]
    "google_sql_user.sql_server_user_details.disabled"                                 = [false, null]
    "google_storage_bucket.lifecycle_rule.condition.send_age_if_zero"                  = [true, null]
    "google_vmwareengine_private_cloud.type"                                           = ["STANDARD", null]
    "google_vpc_access_connector.max_throughput"                                       = [300, null, 300]
    "google_vpc_access_connector.min_throughput"                                       = [200, null, 200]
  }
}

harmless "plan-time-defaults" {
  why = "A new resource shows the provider block's value in the plan, and no longer only after the apply. One that exists keeps its own."

  derived = [
    "*.project",
    "*.region",
    "*.zone",
  ]
}

harmless "own-keys-only" {
  why = "It now holds only the keys that are in the code, and the provider leaves the others on the resource."

  no_longer_computed = [
    "google_bigquery_dataset.labels",
    "google_certificate_manager_certificate_map.labels",
    "google_certificate_manager_certificate_map_entry.labels",
    "google_cloud_run_domain_mapping.metadata.annotations",
    "google_cloud_run_domain_mapping.metadata.labels",
    "google_cloud_run_service.metadata.annotations",
    "google_cloud_run_service.metadata.labels",
    "google_dataflow_job.labels",
    "google_dataproc_cluster.labels",
    "google_notebooks_instance.labels",
    "google_storage_bucket.labels",
    "google_vertex_ai_dataset.labels",
  ]
}

harmless "empty-unless-set" {
  why = "The service leaves it empty unless somebody sets it."

  no_longer_computed = [
    "google_bigquery_dataset.default_collation",
    "google_billing_budget.budget_filter.credit_types",
    "google_billing_budget.budget_filter.subaccounts",
    "google_compute_region_commitment.existing_reservations",
    "google_container_cluster.enable_intranode_visibility",
    "google_container_cluster.enable_tpu",
    "google_filestore_instance.file_shares.source_backup",
    "google_storage_transfer_job.replication_spec.gcs_data_sink.path",
    "google_storage_transfer_job.replication_spec.gcs_data_source.path",
    "google_storage_transfer_job.transfer_spec.gcs_data_sink.path",
    "google_storage_transfer_job.transfer_spec.gcs_data_source.path",
  ]
}

harmless "other-parent" {
  why = "A project that names an organization has no folder. `project-without-parent` reports one that names neither."

  no_longer_computed = [
    "google_project.folder_id",
  ]
}

harmless "removed-arguments" {
  why = "The release refuses the argument, and another rule deals with code that sets it."

  changed = {
    "google_compute_network_peering.auto_create_routes"                    = [true, null]
    "google_container_cluster.addons_config.kubernetes_dashboard.disabled" = [true, null]
  }

  no_longer_computed = [
    "google_compute_region_instance_group_manager.update_strategy",
    "google_container_cluster.additional_zones",
    "google_container_cluster.region",
    "google_container_cluster.zone",
    "google_container_node_pool.region",
    "google_container_node_pool.zone",
    "google_monitoring_uptime_check_config.is_internal",
    "google_storage_bucket.lifecycle_rule.condition.is_live",
  ]
}

harmless "database-left" {
  why = "In 4.45 and 4.46, a destroy leaves the database on its instance, which loses nothing."

  added = {
    "google_sql_database.deletion_policy" = "ABANDON"
  }
}

harmless "no-write-only-version" {
  why = "A state upgrade empties the old default, so nothing changes beside `secret_data`. `secret-version-required` deals with `secret_data_wo`."

  changed = {
    "google_secret_manager_secret_version.secret_data_wo_version" = [0, null]
  }
}
