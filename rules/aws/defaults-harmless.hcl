# New and changed defaults that leave alone what an older release made. The others are in defaults.hcl.
provider = "hashicorp/aws"

harmless "provider-only" {
  why = "It only steers the provider, and at its default the provider does what it did before. The next apply at most writes it to the state."

  added = {
    "aws_autoscaling_group.force_delete_warm_pool"                                 = false
    "aws_autoscaling_group.ignore_failed_scaling_activities"                       = false
    "aws_backup_vault.force_destroy"                                               = false
    "aws_bedrockagent_agent.skip_resource_in_use_check"                            = false
    "aws_cloudformation_stack_set_instance.call_as"                                = "SELF"
    "aws_cloudwatch_event_rule.force_destroy"                                      = false
    "aws_cloudwatch_event_target.force_destroy"                                    = false
    "aws_cloudwatch_log_group.skip_destroy"                                        = false
    "aws_codebuild_report_group.delete_reports"                                    = false
    "aws_db_option_group.skip_destroy"                                             = false
    "aws_db_parameter_group.skip_destroy"                                          = false
    "aws_default_subnet.force_destroy"                                             = false
    "aws_default_vpc.force_destroy"                                                = false
    "aws_dms_replication_task.start_replication_task"                              = false
    "aws_dsql_cluster.force_destroy"                                               = false
    "aws_dx_connection.skip_destroy"                                               = false
    "aws_ebs_volume.final_snapshot"                                                = false
    "aws_ec2_transit_gateway_route_table_association.replace_existing_association" = false
    "aws_ecs_service.wait_for_steady_state"                                        = false
    "aws_ecs_task_definition.skip_destroy"                                         = false
    "aws_ecs_task_definition.track_latest"                                         = false
    "aws_efs_file_system_policy.bypass_policy_lockout_safety_check"                = false
    "aws_elastic_beanstalk_application_version.process"                            = false
    "aws_fsx_lustre_file_system.skip_final_backup"                                 = true
    "aws_fsx_ontap_volume.bypass_snaplock_enterprise_retention"                    = false
    "aws_fsx_ontap_volume.skip_final_backup"                                       = false
    "aws_fsx_openzfs_file_system.skip_final_backup"                                = false
    "aws_imagebuilder_component.skip_destroy"                                      = false
    "aws_instance.force_destroy"                                                   = false
    "aws_kms_external_key.bypass_policy_lockout_safety_check"                      = false
    "aws_kms_key.bypass_policy_lockout_safety_check"                               = false
    "aws_lambda_function.skip_destroy"                                             = false
    "aws_lambda_layer_version.skip_destroy"                                        = false
    "aws_lambda_layer_version_permission.skip_destroy"                             = false
    "aws_lambda_provisioned_concurrency_config.skip_destroy"                       = false
    "aws_lightsail_bucket.force_delete"                                            = false
    "aws_medialive_channel.start_channel"                                          = false
    "aws_network_interface.ipv6_address_list_enabled"                              = false
    "aws_network_interface.private_ip_list_enabled"                                = false
    "aws_networkmanager_core_network.create_base_policy"                           = false
    "aws_odb_network.delete_associated_resources"                                  = false
    "aws_opensearch_outbound_connection.accept_connection"                         = false
    "aws_organizations_account.close_on_deletion"                                  = false
    "aws_organizations_account.create_govcloud"                                    = false
    "aws_rds_cluster_instance.force_destroy"                                       = false
    "aws_redshift_cluster.apply_immediately"                                       = false
    "aws_s3tables_table_bucket.force_destroy"                                      = false
    "aws_secretsmanager_secret.force_overwrite_replica_secret"                     = false
    "aws_service_discovery_service.force_destroy"                                  = false
    "aws_sfn_state_machine.publish"                                                = false
    "aws_spot_instance_request.force_destroy"                                      = false
    "aws_spot_instance_request.user_data_replace_on_change"                        = false
    "aws_synthetics_canary.delete_lambda"                                          = false
  }

  changed = {
    "aws_db_instance.apply_immediately" = [null, false]
  }
}

harmless "feature-off" {
  why = "It switches on something that older releases could not ask for, and is off by default."

  added = {
    "aws_alb.enable_tls_version_and_cipher_suite_headers"                      = false
    "aws_alb.enable_waf_fail_open"                                             = false
    "aws_alb.enable_xff_client_port"                                           = false
    "aws_alb.enable_zonal_shift"                                               = false
    "aws_alb.preserve_host_header"                                             = false
    "aws_amplify_domain_association.enable_auto_sub_domain"                    = false
    "aws_api_gateway_rest_api.disable_execute_api_endpoint"                    = false
    "aws_athena_workgroup.configuration.requester_pays_enabled"                = false
    "aws_backup_plan.rule.enable_continuous_backup"                            = false
    "aws_batch_job_definition.propagate_tags"                                  = false
    "aws_chime_voice_connector_logging.enable_media_metric_logs"               = false
    "aws_cloudfront_distribution.staging"                                      = false
    "aws_cloudwatch_event_target.ecs_target.enable_ecs_managed_tags"           = false
    "aws_cloudwatch_event_target.ecs_target.enable_execute_command"            = false
    "aws_codedeploy_deployment_group.termination_hook_enabled"                 = false
    "aws_cognito_identity_pool.allow_classic_flow"                             = false
    "aws_connect_instance.multi_party_conference_enabled"                      = false
    "aws_db_instance.dedicated_log_volume"                                     = false
    "aws_default_subnet.enable_dns64"                                          = false
    "aws_default_subnet.enable_resource_name_dns_a_record_on_launch"           = false
    "aws_default_subnet.enable_resource_name_dns_aaaa_record_on_launch"        = false
    "aws_default_subnet.ipv6_native"                                           = false
    "aws_directory_service_directory.enable_directory_data_access"             = false
    "aws_dlm_lifecycle_policy.policy_details.copy_tags"                        = false
    "aws_dlm_lifecycle_policy.policy_details.extend_deletion"                  = false
    "aws_dms_endpoint.elasticsearch_settings.use_new_mapping_type"             = false
    "aws_dms_endpoint.kafka_settings.include_control_details"                  = false
    "aws_dms_endpoint.kafka_settings.include_null_and_empty"                   = false
    "aws_dms_endpoint.kafka_settings.include_partition_value"                  = false
    "aws_dms_endpoint.kafka_settings.include_table_alter_operations"           = false
    "aws_dms_endpoint.kafka_settings.include_transaction_details"              = false
    "aws_dms_endpoint.kafka_settings.partition_include_schema_table"           = false
    "aws_dms_endpoint.kinesis_settings.include_control_details"                = false
    "aws_dms_endpoint.kinesis_settings.include_null_and_empty"                 = false
    "aws_dms_endpoint.kinesis_settings.include_partition_value"                = false
    "aws_dms_endpoint.kinesis_settings.include_table_alter_operations"         = false
    "aws_dms_endpoint.kinesis_settings.include_transaction_details"            = false
    "aws_dms_endpoint.kinesis_settings.partition_include_schema_table"         = false
    "aws_dms_endpoint.kinesis_settings.use_large_integer_value"                = false
    "aws_dms_endpoint.mongodb_settings.use_update_lookup"                      = false
    "aws_dms_s3_endpoint.glue_catalog_generation"                              = false
    "aws_dx_connection.request_macsec"                                         = false
    "aws_dynamodb_table.replica.point_in_time_recovery"                        = false
    "aws_dynamodb_table.replica.propagate_tags"                                = false
    "aws_ecs_service.enable_execute_command"                                   = false
    "aws_eks_pod_identity_association.disable_session_tags"                    = false
    "aws_elasticsearch_domain.domain_endpoint_options.custom_endpoint_enabled" = false
    "aws_finspace_kx_dataview.read_write"                                      = false
    "aws_finspace_kx_dataview.segment_configurations.on_demand"                = false
    "aws_fms_policy.delete_unused_fm_managed_resources"                        = false
    "aws_fsx_lustre_file_system.copy_tags_to_backups"                          = false
    "aws_fsx_ontap_volume.copy_tags_to_backups"                                = false
    "aws_inspector2_organization_configuration.auto_enable.code_repository"    = false
    "aws_inspector2_organization_configuration.auto_enable.lambda"             = false
    "aws_inspector2_organization_configuration.auto_enable.lambda_code"        = false
    "aws_iot_authorizer.enable_caching_for_http"                               = false
    "aws_iot_topic_rule.cloudwatch_logs.batch_mode"                            = false
    "aws_iot_topic_rule.error_action.cloudwatch_logs.batch_mode"               = false
    "aws_iot_topic_rule.error_action.firehose.batch_mode"                      = false
    "aws_iot_topic_rule.error_action.iot_analytics.batch_mode"                 = false
    "aws_iot_topic_rule.error_action.iot_events.batch_mode"                    = false
    "aws_iot_topic_rule.firehose.batch_mode"                                   = false
    "aws_iot_topic_rule.iot_analytics.batch_mode"                              = false
    "aws_iot_topic_rule.iot_events.batch_mode"                                 = false
    "aws_lambda_function.vpc_config.ipv6_allowed_for_dual_stack"               = false
    "aws_lb.enable_tls_version_and_cipher_suite_headers"                       = false
    "aws_lb.enable_waf_fail_open"                                              = false
    "aws_lb.enable_xff_client_port"                                            = false
    "aws_lb.enable_zonal_shift"                                                = false
    "aws_lb.preserve_host_header"                                              = false
    "aws_memorydb_cluster.data_tiering"                                        = false
    "aws_mq_broker.user.replication_user"                                      = false
    "aws_networkfirewall_firewall.availability_zone_change_protection"         = false
    "aws_opensearch_domain.auto_tune_options.use_off_peak_window"              = false
    "aws_rds_cluster.enable_global_write_forwarding"                           = false
    "aws_rds_cluster.enable_local_write_forwarding"                            = false
    "aws_redshift_cluster.multi_az"                                            = false
    "aws_route53_health_check.disabled"                                        = false
    "aws_s3_bucket_notification.eventbridge"                                   = false
    "aws_servicecatalog_portfolio_share.share_principals"                      = false
    "aws_ses_configuration_set.reputation_metrics_enabled"                     = false
    "aws_sns_topic.content_based_deduplication"                                = false
    "aws_sns_topic.fifo_topic"                                                 = false
    "aws_ssm_association.apply_only_at_cron_interval"                          = false
    "aws_storagegateway_smb_file_share.access_based_enumeration"               = false
    "aws_subnet.enable_dns64"                                                  = false
    "aws_subnet.enable_resource_name_dns_a_record_on_launch"                   = false
    "aws_subnet.enable_resource_name_dns_aaaa_record_on_launch"                = false
    "aws_subnet.ipv6_native"                                                   = false
    "aws_vpc_ipam.enable_private_gua"                                          = false
  }
}

harmless "service-default" {
  why = "Older releases left it to AWS, which chose this value, and the provider reads it back. A value that was set outside Terraform shows in the plan."

  added = {
    "aws_alb.client_keep_alive"                                                                                                                                                                                                                                                                              = 3600
    "aws_alb.desync_mitigation_mode"                                                                                                                                                                                                                                                                         = "defensive"
    "aws_alb.dns_record_client_routing_policy"                                                                                                                                                                                                                                                               = "any_availability_zone"
    "aws_alb.xff_header_processing_mode"                                                                                                                                                                                                                                                                     = "append"
    "aws_alb_target_group.target_health_state.unhealthy_draining_interval"                                                                                                                                                                                                                                   = 0
    "aws_appautoscaling_scheduled_action.timezone"                                                                                                                                                                                                                                                           = "UTC"
    "aws_apprunner_service.network_configuration.ip_address_type"                                                                                                                                                                                                                                            = "IPV4"
    "aws_appsync_graphql_api.api_type"                                                                                                                                                                                                                                                                       = "GRAPHQL"
    "aws_appsync_graphql_api.introspection_config"                                                                                                                                                                                                                                                           = "ENABLED"
    "aws_appsync_graphql_api.query_depth_limit"                                                                                                                                                                                                                                                              = 0
    "aws_appsync_graphql_api.resolver_count_limit"                                                                                                                                                                                                                                                           = 0
    "aws_appsync_graphql_api.visibility"                                                                                                                                                                                                                                                                     = "GLOBAL"
    "aws_autoscaling_group.mixed_instances_policy.launch_template.override.instance_requirements.max_spot_price_as_percentage_of_optimal_on_demand_price"                                                                                                                                                    = 0
    "aws_autoscaling_policy.enabled"                                                                                                                                                                                                                                                                         = true
    "aws_backup_plan.rule.schedule_expression_timezone"                                                                                                                                                                                                                                                      = "Etc/UTC"
    "aws_cloud9_environment_ec2.connection_type"                                                                                                                                                                                                                                                             = "CONNECT_SSH"
    "aws_cloudformation_stack_set.permission_model"                                                                                                                                                                                                                                                          = "SELF_MANAGED"
    "aws_cloudfront_distribution.origin.connection_attempts"                                                                                                                                                                                                                                                 = 3
    "aws_cloudfront_distribution.origin.connection_timeout"                                                                                                                                                                                                                                                  = 10
    "aws_cloudtrail_event_data_store.billing_mode"                                                                                                                                                                                                                                                           = "EXTENDABLE_RETENTION_PRICING"
    "aws_cloudwatch_event_permission.event_bus_name"                                                                                                                                                                                                                                                         = "default"
    "aws_cloudwatch_event_rule.event_bus_name"                                                                                                                                                                                                                                                               = "default"
    "aws_cloudwatch_event_target.event_bus_name"                                                                                                                                                                                                                                                             = "default"
    "aws_cloudwatch_log_metric_filter.metric_transformation.unit"                                                                                                                                                                                                                                            = "None"
    "aws_codebuild_project.project_visibility"                                                                                                                                                                                                                                                               = "PRIVATE"
    "aws_codedeploy_deployment_group.outdated_instances_strategy"                                                                                                                                                                                                                                            = "UPDATE"
    "aws_codepipeline.execution_mode"                                                                                                                                                                                                                                                                        = "SUPERSEDED"
    "aws_codepipeline.pipeline_type"                                                                                                                                                                                                                                                                         = "V1"
    "aws_cognito_user_pool.deletion_protection"                                                                                                                                                                                                                                                              = "INACTIVE"
    "aws_cognito_user_pool_client.auth_session_validity"                                                                                                                                                                                                                                                     = 3
    "aws_datasync_task.options.object_tags"                                                                                                                                                                                                                                                                  = "PRESERVE"
    "aws_datasync_task.options.overwrite_mode"                                                                                                                                                                                                                                                               = "ALWAYS"
    "aws_datasync_task.options.task_queueing"                                                                                                                                                                                                                                                                = "ENABLED"
    "aws_datasync_task.options.transfer_mode"                                                                                                                                                                                                                                                                = "CHANGED"
    "aws_dlm_lifecycle_policy.policy_details.policy_type"                                                                                                                                                                                                                                                    = "EBS_SNAPSHOT_MANAGEMENT"
    "aws_dms_endpoint.kafka_settings.message_format"                                                                                                                                                                                                                                                         = "json"
    "aws_dms_endpoint.kafka_settings.message_max_bytes"                                                                                                                                                                                                                                                      = 1000000
    "aws_dynamodb_table.replica.consistency_mode"                                                                                                                                                                                                                                                            = "EVENTUAL"
    "aws_ec2_client_vpn_endpoint.self_service_portal"                                                                                                                                                                                                                                                        = "disabled"
    "aws_ec2_client_vpn_endpoint.session_timeout_hours"                                                                                                                                                                                                                                                      = 24
    "aws_ec2_client_vpn_endpoint.vpn_port"                                                                                                                                                                                                                                                                   = 443
    "aws_ec2_transit_gateway.multicast_support"                                                                                                                                                                                                                                                              = "disable"
    "aws_ec2_transit_gateway.security_group_referencing_support"                                                                                                                                                                                                                                             = "disable"
    "aws_ec2_transit_gateway_vpc_attachment.appliance_mode_support"                                                                                                                                                                                                                                          = "disable"
    "aws_eks_node_group.capacity_type"                                                                                                                                                                                                                                                                       = "ON_DEMAND"
    "aws_elasticache_cluster.auto_minor_version_upgrade"                                                                                                                                                                                                                                                     = "true"
    "aws_elb.desync_mitigation_mode"                                                                                                                                                                                                                                                                         = "defensive"
    "aws_emrserverless_application.architecture"                                                                                                                                                                                                                                                             = "X86_64"
    "aws_fsx_lustre_file_system.data_compression_type"                                                                                                                                                                                                                                                       = "NONE"
    "aws_fsx_lustre_file_system.deployment_type"                                                                                                                                                                                                                                                             = "SCRATCH_1"
    "aws_fsx_lustre_file_system.storage_type"                                                                                                                                                                                                                                                                = "SSD"
    "aws_fsx_openzfs_file_system.root_volume_configuration.record_size_kib"                                                                                                                                                                                                                                  = 128
    "aws_fsx_openzfs_volume.record_size_kib"                                                                                                                                                                                                                                                                 = 128
    "aws_fsx_windows_file_system.deployment_type"                                                                                                                                                                                                                                                            = "SINGLE_AZ_1"
    "aws_fsx_windows_file_system.storage_type"                                                                                                                                                                                                                                                               = "SSD"
    "aws_glue_crawler.dynamodb_target.scan_all"                                                                                                                                                                                                                                                              = true
    "aws_instance.metadata_options.http_protocol_ipv6"                                                                                                                                                                                                                                                       = "disabled"
    "aws_instance.metadata_options.instance_metadata_tags"                                                                                                                                                                                                                                                   = "disabled"
    "aws_instance.network_interface.network_card_index"                                                                                                                                                                                                                                                      = 0
    "aws_kinesis_firehose_delivery_stream.extended_s3_configuration.custom_time_zone"                                                                                                                                                                                                                        = "UTC"
    "aws_kinesis_firehose_delivery_stream.server_side_encryption.key_type"                                                                                                                                                                                                                                   = "AWS_OWNED_CMK"
    "aws_kinesis_firehose_delivery_stream.snowflake_configuration.buffering_interval"                                                                                                                                                                                                                        = 0
    "aws_kinesis_firehose_delivery_stream.snowflake_configuration.buffering_size"                                                                                                                                                                                                                            = 1
    "aws_kinesis_firehose_delivery_stream.splunk_configuration.buffering_interval"                                                                                                                                                                                                                           = 60
    "aws_kinesis_firehose_delivery_stream.splunk_configuration.buffering_size"                                                                                                                                                                                                                               = 5
    "aws_lambda_function.package_type"                                                                                                                                                                                                                                                                       = "Zip"
    "aws_lambda_function_url.invoke_mode"                                                                                                                                                                                                                                                                    = "BUFFERED"
    "aws_lb.client_keep_alive"                                                                                                                                                                                                                                                                               = 3600
    "aws_lb.desync_mitigation_mode"                                                                                                                                                                                                                                                                          = "defensive"
    "aws_lb.dns_record_client_routing_policy"                                                                                                                                                                                                                                                                = "any_availability_zone"
    "aws_lb.xff_header_processing_mode"                                                                                                                                                                                                                                                                      = "append"
    "aws_lb_target_group.target_health_state.unhealthy_draining_interval"                                                                                                                                                                                                                                    = 0
    "aws_nat_gateway.connectivity_type"                                                                                                                                                                                                                                                                      = "public"
    "aws_pinpoint_gcm_channel.default_authentication_method"                                                                                                                                                                                                                                                 = "KEY"
    "aws_rds_cluster.scaling_configuration.seconds_before_timeout"                                                                                                                                                                                                                                           = 300
    "aws_redshift_cluster.maintenance_track_name"                                                                                                                                                                                                                                                            = "current"
    "aws_redshift_cluster.manual_snapshot_retention_period"                                                                                                                                                                                                                                                  = -1
    "aws_route53_resolver_firewall_rule.firewall_domain_redirection_action"                                                                                                                                                                                                                                  = "INSPECT_REDIRECTION_DOMAIN"
    "aws_route53_resolver_rule.target_ip.protocol"                                                                                                                                                                                                                                                           = "Do53"
    "aws_sagemaker_domain.tag_propagation"                                                                                                                                                                                                                                                                   = "DISABLED"
    "aws_sagemaker_model.container.mode"                                                                                                                                                                                                                                                                     = "SingleModel"
    "aws_sagemaker_model.primary_container.mode"                                                                                                                                                                                                                                                             = "SingleModel"
    "aws_sagemaker_notebook_instance.root_access"                                                                                                                                                                                                                                                            = "Enabled"
    "aws_sagemaker_notebook_instance.volume_size"                                                                                                                                                                                                                                                            = 5
    "aws_securityhub_account.auto_enable_controls"                                                                                                                                                                                                                                                           = true
    "aws_ses_configuration_set.sending_enabled"                                                                                                                                                                                                                                                              = true
    "aws_ses_receipt_rule.sns_action.encoding"                                                                                                                                                                                                                                                               = "UTF-8"
    "aws_sfn_state_machine.type"                                                                                                                                                                                                                                                                             = "STANDARD"
    "aws_spot_instance_request.metadata_options.http_protocol_ipv6"                                                                                                                                                                                                                                          = "disabled"
    "aws_spot_instance_request.metadata_options.instance_metadata_tags"                                                                                                                                                                                                                                      = "disabled"
    "aws_spot_instance_request.network_interface.network_card_index"                                                                                                                                                                                                                                         = 0
    "aws_storagegateway_nfs_file_share.notification_policy"                                                                                                                                                                                                                                                  = "{}"
    "aws_storagegateway_smb_file_share.case_sensitivity"                                                                                                                                                                                                                                                     = "ClientSpecified"
    "aws_storagegateway_smb_file_share.notification_policy"                                                                                                                                                                                                                                                  = "{}"
    "aws_storagegateway_smb_file_share.oplocks_enabled"                                                                                                                                                                                                                                                      = true
    "aws_transfer_server.domain"                                                                                                                                                                                                                                                                             = "S3"
    "aws_transfer_user.home_directory_type"                                                                                                                                                                                                                                                                  = "PATH"
    "aws_vpc_ipam.tier"                                                                                                                                                                                                                                                                                      = "advanced"
    "aws_wafv2_rule_group.rule.statement.rate_based_statement.evaluation_window_sec"                                                                                                                                                                                                                         = 300
    "aws_wafv2_web_acl.rule.statement.managed_rule_group_statement.managed_rule_group_configs.aws_managed_rules_bot_control_rule_set.enable_machine_learning"                                                                                                                                                = true
    "aws_wafv2_web_acl.rule.statement.managed_rule_group_statement.scope_down_statement.{and,not,or}_statement.statement.{and,not,or}_statement.statement.{byte_match,regex_match,regex_pattern_set_reference,size_constraint,sqli_match,xss_match}_statement.field_to_match.body.oversize_handling"         = "CONTINUE"
    "aws_wafv2_web_acl.rule.statement.managed_rule_group_statement.scope_down_statement.{and,not,or}_statement.statement.{byte_match,regex_match,regex_pattern_set_reference,size_constraint,sqli_match,xss_match}_statement.field_to_match.body.oversize_handling"                                          = "CONTINUE"
    "aws_wafv2_web_acl.rule.statement.managed_rule_group_statement.scope_down_statement.{byte_match,regex_match,regex_pattern_set_reference,size_constraint,sqli_match,xss_match}_statement.field_to_match.body.oversize_handling"                                                                           = "CONTINUE"
    "aws_wafv2_web_acl.rule.statement.rate_based_statement.evaluation_window_sec"                                                                                                                                                                                                                            = 300
    "aws_wafv2_{rule_group,web_acl}.rule.statement.{,rate_based_statement.scope_down_statement.}{and,not,or}_statement.statement.{and,not,or}_statement.statement.{byte_match,regex_match,regex_pattern_set_reference,size_constraint,sqli_match,xss_match}_statement.field_to_match.body.oversize_handling" = "CONTINUE"
    "aws_wafv2_{rule_group,web_acl}.rule.statement.{,rate_based_statement.scope_down_statement.}{and,not,or}_statement.statement.{byte_match,regex_match,regex_pattern_set_reference,size_constraint,sqli_match,xss_match}_statement.field_to_match.body.oversize_handling"                                  = "CONTINUE"
    "aws_wafv2_{rule_group,web_acl}.rule.statement.{,rate_based_statement.scope_down_statement.}{byte_match,regex_match,regex_pattern_set_reference,size_constraint,sqli_match,xss_match}_statement.field_to_match.body.oversize_handling"                                                                   = "CONTINUE"
    "aws_workspaces_directory.workspace_type"                                                                                                                                                                                                                                                                = "PERSONAL"
  }

  changed = {
    "aws_alb_listener_rule.action.authenticate_cognito.scope"               = [null, "openid"]
    "aws_alb_listener_rule.action.authenticate_cognito.session_cookie_name" = [null, "AWSELBAuthSessionCookie"]
    "aws_alb_listener_rule.action.authenticate_cognito.session_timeout"     = [null, 604800]
    "aws_alb_listener_rule.action.authenticate_oidc.scope"                  = [null, "openid"]
    "aws_alb_listener_rule.action.authenticate_oidc.session_cookie_name"    = [null, "AWSELBAuthSessionCookie"]
    "aws_alb_listener_rule.action.authenticate_oidc.session_timeout"        = [null, 604800]
    "aws_default_subnet.assign_ipv6_address_on_creation"                    = [null, false]
    "aws_dynamodb_table.table_class"                                        = [null, "STANDARD"]
    "aws_ecs_cluster.configuration.execute_command_configuration.logging"   = [null, "DEFAULT"]
    "aws_eks_access_entry.type"                                             = [null, "STANDARD"]
    "aws_eks_node_group.capacity_type"                                      = [null, "ON_DEMAND"]
    "aws_instance.metadata_options.http_endpoint"                           = [null, "enabled"]
    "aws_lb_listener_rule.action.authenticate_cognito.scope"                = [null, "openid"]
    "aws_lb_listener_rule.action.authenticate_cognito.session_cookie_name"  = [null, "AWSELBAuthSessionCookie"]
    "aws_lb_listener_rule.action.authenticate_cognito.session_timeout"      = [null, 604800]
    "aws_lb_listener_rule.action.authenticate_oidc.scope"                   = [null, "openid"]
    "aws_lb_listener_rule.action.authenticate_oidc.session_cookie_name"     = [null, "AWSELBAuthSessionCookie"]
    "aws_lb_listener_rule.action.authenticate_oidc.session_timeout"         = [null, 604800]
    "aws_redshift_event_subscription.severity"                              = [null, "INFO"]
    "aws_ses_receipt_rule.lambda_action.invocation_type"                    = [null, "Event"]
    "aws_spot_instance_request.metadata_options.http_endpoint"              = [null, "enabled"]
  }
}

harmless "refresh-preferences" {
  why = "It is sent only when a later change starts an instance refresh. The next apply writes it to the state alone."

  added = {
    "aws_autoscaling_group.instance_refresh.preferences.max_healthy_percentage" = 100
    "aws_autoscaling_group.instance_refresh.preferences.skip_matching"          = false
  }

  changed = {
    "aws_autoscaling_group.instance_refresh.preferences.scale_in_protected_instances" = [null, "Ignore"]
    "aws_autoscaling_group.instance_refresh.preferences.standby_instances"            = [null, "Ignore"]
  }
}

harmless "state-upgrade" {
  why = "Older releases behaved this way, and the provider puts the value into an old state, or ignores that it is missing."

  added = {
    "aws_api_gateway_rest_api.put_rest_api_mode"                   = "overwrite"
    "aws_dlm_lifecycle_policy.policy_details.create_interval"      = 1
    "aws_dlm_lifecycle_policy.policy_details.retain_interval"      = 7
    "aws_eks_cluster.bootstrap_self_managed_addons"                = true
    "aws_elasticache_replication_group.auth_token_update_strategy" = "ROTATE"
    "aws_rds_cluster.delete_automated_backups"                     = true
    "aws_secretsmanager_secret_rotation.rotate_immediately"        = true
    "aws_securityhub_account.enable_default_standards"             = true
  }
}

harmless "renamed" {
  why = "It takes the place of an argument that had the same default."

  added = {
    "aws_kinesis_firehose_delivery_stream.extended_s3_configuration.buffering_interval"                         = 300
    "aws_kinesis_firehose_delivery_stream.extended_s3_configuration.buffering_size"                             = 5
    "aws_kinesis_firehose_delivery_stream.extended_s3_configuration.s3_backup_configuration.buffering_interval" = 300
    "aws_kinesis_firehose_delivery_stream.extended_s3_configuration.s3_backup_configuration.buffering_size"     = 5
    "aws_kinesis_firehose_delivery_stream.redshift_configuration.s3_backup_configuration.buffering_interval"    = 300
    "aws_kinesis_firehose_delivery_stream.redshift_configuration.s3_backup_configuration.buffering_size"        = 5
    "aws_spot_instance_request.instance_interruption_behavior"                                                  = "terminate"
  }
}

harmless "same-value" {
  why = "The value is the same. Only its type changed, or whether the plan shows a zero, false or an empty text where nothing is set."

  changed = {
    "aws_alb.enable_zonal_shift"                                                                                                                   = [null, false]
    "aws_alb_listener.mutual_authentication.ignore_client_certificate_expiry"                                                                      = [false, null]
    "aws_alb_target_group.deregistration_delay"                                                                                                    = [300, "300"]
    "aws_autoscaling_group.mixed_instances_policy.launch_template.override.instance_requirements.on_demand_max_price_percentage_over_lowest_price" = [null, 0]
    "aws_autoscaling_group.mixed_instances_policy.launch_template.override.instance_requirements.require_hibernate_support"                        = [null, false]
    "aws_autoscaling_group.mixed_instances_policy.launch_template.override.instance_requirements.spot_max_price_percentage_over_lowest_price"      = [null, 0]
    "aws_cloudfront_cache_policy.min_ttl"                                                                                                          = [0, null]
    "aws_cloudsearch_domain.index_field.facet"                                                                                                     = [null, false]
    "aws_cloudsearch_domain.index_field.highlight"                                                                                                 = [null, false]
    "aws_cloudsearch_domain.index_field.return"                                                                                                    = [null, false]
    "aws_cloudsearch_domain.index_field.search"                                                                                                    = [null, false]
    "aws_cloudsearch_domain.index_field.sort"                                                                                                      = [null, false]
    "aws_dsql_cluster.deletion_protection_enabled"                                                                                                 = [null, false]
    "aws_ecs_task_definition.volume.efs_volume_configuration.transit_encryption_port"                                                              = [null, 0]
    "aws_elasticache_replication_group.auto_minor_version_upgrade"                                                                                 = [true, "true"]
    "aws_lb.enable_zonal_shift"                                                                                                                    = [null, false]
    "aws_lb_listener.mutual_authentication.ignore_client_certificate_expiry"                                                                       = [false, null]
    "aws_lb_target_group.deregistration_delay"                                                                                                     = [300, "300"]
    "aws_mq_broker.logs.audit"                                                                                                                     = [false, null]
    "aws_mq_broker.logs.general"                                                                                                                   = [false, null]
    "aws_redshift_cluster.availability_zone_relocation_enabled"                                                                                    = [null, false]
    "aws_s3_bucket_lifecycle_configuration.rule.expiration.expired_object_delete_marker"                                                           = [null, false]
    "aws_s3_bucket_lifecycle_configuration.rule.filter.and.object_size_greater_than"                                                               = [null, 0]
    "aws_s3_bucket_lifecycle_configuration.rule.filter.and.object_size_less_than"                                                                  = [null, 0]
    "aws_s3_bucket_lifecycle_configuration.rule.filter.object_size_greater_than"                                                                   = [0, null]
    "aws_s3_bucket_lifecycle_configuration.rule.filter.object_size_less_than"                                                                      = [0, null]
    "aws_s3_bucket_lifecycle_configuration.rule.transition.days"                                                                                   = [null, 0]
    "aws_storagegateway_nfs_file_share.nfs_file_share_defaults.group_id"                                                                           = [65534, "65534"]
    "aws_storagegateway_nfs_file_share.nfs_file_share_defaults.owner_id"                                                                           = [65534, "65534"]
    "aws_vpc.assign_generated_ipv6_cidr_block"                                                                                                     = [false, null]
  }
}

harmless "sent-before" {
  why = "Older releases sent this very value where nothing was set."

  changed = {
    "aws_autoscaling_group.mixed_instances_policy.instances_distribution.on_demand_base_capacity"                  = [null, 0]
    "aws_autoscaling_group.mixed_instances_policy.instances_distribution.on_demand_percentage_above_base_capacity" = [null, 0]
    "aws_autoscaling_group.mixed_instances_policy.instances_distribution.spot_instance_pools"                      = [null, 0]
    "aws_ses_receipt_rule.enabled"                                                                                 = [null, false]
    "aws_ses_receipt_rule.scan_enabled"                                                                            = [null, false]
  }
}

harmless "suppressed" {
  why = "The default is as before, and the provider hides it where AWS reports none."

  changed = {
    "aws_apigatewayv2_integration.passthrough_behavior"                                      = ["WHEN_NO_MATCH", null]
    "aws_sagemaker_endpoint_configuration.production_variants.initial_variant_weight"        = [1, null]
    "aws_sagemaker_endpoint_configuration.shadow_production_variants.initial_variant_weight" = [1, null]
  }
}

harmless "never-filled" {
  why = "Neither AWS nor the provider filled it in where the code left it out. A value that was set outside Terraform shows in the plan."

  no_longer_computed = [
    "aws_apprunner_vpc_connector.tags",
    "aws_appstream_stack.description",
    "aws_appstream_stack.display_name",
    "aws_docdb_cluster.apply_immediately",
    "aws_docdb_cluster_instance.apply_immediately",
    "aws_docdb_cluster_instance.enable_performance_insights",
    "aws_iam_instance_profile.role",
    "aws_route.destination_prefix_list_id",
    "aws_route.egress_only_gateway_id",
    "aws_route.gateway_id",
    "aws_route.local_gateway_id",
    "aws_route.nat_gateway_id",
    "aws_s3_bucket_lifecycle_configuration.rule.noncurrent_version_expiration.newer_noncurrent_versions",
    "aws_s3_bucket_lifecycle_configuration.rule.noncurrent_version_transition.newer_noncurrent_versions",
    "aws_subnet.ipv6_cidr_block",
  ]
}

harmless "other-rule" {
  why = "A rule on the type that attaches to it reports the cases where this matters: `group-attachments` and `instance-volume-tags`."

  no_longer_computed = [
    "aws_autoscaling_group.load_balancers",
    "aws_autoscaling_group.target_group_arns",
    "aws_instance.volume_tags",
  ]
}

harmless "region" {
  why = "It is the provider's region, which a refresh puts into the state."

  derived = ["*.region"]
}

harmless "saml-subject" {
  why = "An empty key stands for `NameID` too."

  changed = {
    "aws_elasticsearch_domain_saml_options.saml_options.subject_key" = ["NameID", null]
  }
}

harmless "never-worked" {
  why = "It never had an effect."

  added = {
    "aws_dms_endpoint.s3_settings.ignore_headers_row" = 0
  }

  changed = {
    "aws_dms_endpoint.s3_settings.ignore_headers_row" = [0, null]
  }
}
