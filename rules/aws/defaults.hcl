# Arguments whose new or changed default reaches a resource that exists. The rest are in defaults-harmless.hcl.
provider = "hashicorp/aws"
guide    = "https://github.com/hashicorp/terraform-provider-aws/releases"

rule "report-refresh" {
  resource = "aws_cur_report_definition"
  since    = "3.5.0"
  why      = "A report now refreshes closed months and keeps its versions by default. Older releases left both to AWS, and a difference replaces the report."
  effect   = "replaces"
  adds     = ["refresh_closed_reports", "report_versioning"]

  advise {
    unset       = ["refresh_closed_reports", "report_versioning"]
    stays_valid = true
    remedy      = "Set both as `aws cur describe-report-definitions` shows them. Where it shows none, add the argument to `ignore_changes`."
  }
}

rule "classifier-trimming" {
  resource = "aws_glue_classifier"
  since    = "3.14.0"
  why      = "A CSV classifier trimmed values by default, and now does not."
  effect   = "changes_in_place"

  pin "csv_classifier.disable_value_trimming" {
    value = false
  }
}

rule "gateway-domain-timeout" {
  resource = "aws_storagegateway_gateway"
  since    = "3.20.0"
  why      = "The new `timeout_in_seconds` is missing from the state, so the next apply joins the gateway to its domain again."
  effect   = "disrupts"
  adds     = ["smb_active_directory_settings.timeout_in_seconds"]

  advise {
    unset       = "smb_active_directory_settings.timeout_in_seconds"
    stays_valid = true
    remedy      = "Check that the password in the code still works, and apply when the shares can be away for a moment."
  }
}

rule "instance-volume-tags" {
  resource = "aws_volume_attachment"
  since    = "3.24.0"
  why      = "An instance's `volume_tags` no longer keeps what it read from the volumes. The next apply can take those tags off every volume that is attached."
  effect   = "changes_in_place"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "If the plan takes `volume_tags` off the instance, apply a second time to put the volume's own tags back."
  }
}

rule "dms-date-partitions" {
  resource = "aws_dms_endpoint"
  since    = "3.24.0"
  until    = "6.0.0"
  why      = "`s3_settings.date_partition_enabled` is new, and its default overrules what `extra_connection_attributes` says."
  effect   = "disrupts"
  adds     = ["s3_settings.date_partition_enabled"]

  advise {
    unset       = "s3_settings.date_partition_enabled"
    when        = old.extra_connection_attributes != null && replace(lower(old.extra_connection_attributes), "datepartition", "") != lower(old.extra_connection_attributes)
    stays_valid = true
    remedy      = "Repeat in `s3_settings` what `extra_connection_attributes` sets."
  }
}

rule "replication-group-zones" {
  resource = "aws_elasticache_replication_group"
  since    = "3.26.0"
  why      = "`multi_az_enabled` is new, and false by default. AWS switched Multi-AZ on for older groups that had automatic failover."
  effect   = "disrupts"
  adds     = ["multi_az_enabled"]

  advise {
    unset       = "multi_az_enabled"
    when        = old.automatic_failover_enabled
    stays_valid = true
    remedy      = "Set it to true if `aws elasticache describe-replication-groups` shows `MultiAZ` as enabled."
  }
}

rule "task-log-level" {
  resource = "aws_datasync_task"
  since    = "3.38.0"
  why      = "`log_level` is new, and `OFF` by default, whatever AWS chose for a task that has a log group."
  effect   = "changes_in_place"
  adds     = ["options.log_level"]

  advise {
    unset       = "options.log_level"
    when        = old.cloudwatch_log_group_arn != null
    stays_valid = true
    remedy      = "Set it as `aws datasync describe-task` shows it."
  }
}

rule "transfer-security-policy" {
  resource = "aws_transfer_server"
  since    = "3.39.0"
  why      = "A server now gets `TransferSecurityPolicy-2018-11` by default. Before, AWS chose the policy, and a later one allows fewer ciphers."
  effect   = "changes_access"
  adds     = ["security_policy_name"]

  advise {
    unset       = "security_policy_name"
    stays_valid = true
    remedy      = "Set it to the policy that `aws transfer describe-server` shows."
  }
}

rule "access-key-status" {
  resource = "aws_iam_access_key"
  since    = "3.44.0"
  why      = "`status` is now `Active` by default, so the next apply switches on a key that was switched off outside Terraform."
  effect   = "changes_access"

  advise {
    unset       = "status"
    stays_valid = true
    remedy      = "Set it to the status that `aws iam list-access-keys` shows."
  }
}

rule "fleet-on-demand-strategy" {
  resource = "aws_spot_fleet_request"
  since    = "3.46.0"
  why      = "`on_demand_allocation_strategy` is new, and `lowestPrice` by default. A fleet for which AWS reports anything else, or nothing, is replaced."
  effect   = "replaces"
  adds     = ["on_demand_allocation_strategy"]

  advise {
    unset       = "on_demand_allocation_strategy"
    stays_valid = true
    remedy      = "If the plan replaces the fleet, add the argument to `ignore_changes`."
  }
}

rule "event-target-new-task-tags" {
  resource = "aws_cloudwatch_event_target"
  since    = "3.50.0"
  until    = "5.0.0"
  why      = "Tasks that an event starts now get their definition's tags. Only version 5 can switch that off."
  effect   = "changes_in_place"
  adds     = ["ecs_target.propagate_tags"]

  advise {
    unset       = "ecs_target.propagate_tags"
    stays_valid = true
    remedy      = "Let the target's role call `ecs:TagResource`, or add `ecs_target[0].propagate_tags` to `ignore_changes`."
  }
}

rule "dms-data-format" {
  resource = "aws_dms_endpoint"
  since    = "3.55.0"
  until    = "6.0.0"
  why      = "`s3_settings` has new arguments, whose defaults overrule what `extra_connection_attributes` says."
  effect   = "disrupts"
  adds     = ["s3_settings.{data_format,encryption_mode,parquet_timestamp_in_millisecond,parquet_version}"]

  advise {
    unset       = "s3_settings.{data_format,encryption_mode,parquet_timestamp_in_millisecond,parquet_version}"
    when        = old.extra_connection_attributes != null
    stays_valid = true
    remedy      = "Repeat in `s3_settings` what `extra_connection_attributes` sets."
  }
}

rule "connection-provider" {
  resource = "aws_dx_{connection,lag}"
  since    = "3.56.0"
  until    = "3.61.0"
  why      = "`provider_name` is new. Until 3.61, leaving it out replaces a connection for which AWS reports one."
  effect   = "replaces"
  adds     = ["provider_name"]

  advise {
    unset       = "provider_name"
    stays_valid = true
    remedy      = "Go to 3.61 or later, or set it to the name that AWS reports."
  }
}

rule "template-metadata-ipv6" {
  resource = "aws_launch_template"
  since    = "3.59.0"
  until    = "5.0.0"
  why      = "Until version 5, the new `http_protocol_ipv6` is `disabled` by default, while an existing template has no value. That makes a new version, and a group that follows it gets new instances."
  effect   = "disrupts"
  adds     = ["metadata_options.http_protocol_ipv6"]

  advise {
    unset       = "metadata_options.http_protocol_ipv6"
    stays_valid = true
    remedy      = "Go to version 5, or add `metadata_options[0].http_protocol_ipv6` to `ignore_changes`."
  }
}

rule "template-metadata-tags" {
  resource = "aws_launch_template"
  since    = "3.72.0"
  until    = "5.0.0"
  why      = "Until version 5, the new `instance_metadata_tags` is `disabled` by default, while an existing template has no value. That makes a new version, and a group that follows it gets new instances."
  effect   = "disrupts"
  adds     = ["metadata_options.instance_metadata_tags"]

  advise {
    unset       = "metadata_options.instance_metadata_tags"
    stays_valid = true
    remedy      = "Go to version 5, or add `metadata_options[0].instance_metadata_tags` to `ignore_changes`."
  }
}

rule "partition-count" {
  resource = "aws_placement_group"
  since    = "3.63.0"
  until    = "3.64.0"
  why      = "In 3.63, leaving the new `partition_count` out replaces a group that has partitions."
  effect   = "replaces"
  adds     = ["partition_count"]

  advise {
    unset       = "partition_count"
    when        = old.strategy == "partition"
    stays_valid = true
    remedy      = "Go to 3.64 or later."
  }
}

rule "connection-termination" {
  resource = "aws_{lb,alb}_target_group"
  since    = "3.68.0"
  until    = "5.23.0"
  why      = "`connection_termination` is false by default until 5.23, while AWS switches it on for new UDP target groups."
  effect   = "changes_in_place"
  adds     = ["connection_termination"]

  advise {
    unset       = "connection_termination"
    when        = contains(["TCP_UDP", "UDP"], old.protocol)
    stays_valid = true
    remedy      = "Set it to the value that `terraform plan` shows as the old one."
  }
}

rule "selection-conditions" {
  resource = "aws_backup_selection"
  since    = "3.72.0"
  until    = "3.74.1"
  why      = "Until 3.74.1, a selection without `condition` and `not_resources` is replaced by every apply."
  effect   = "replaces"
  adds     = ["condition", "not_resources"]

  advise {
    unset       = ["condition", "not_resources"]
    stays_valid = true
    remedy      = "Go to 3.74.1 or later."
  }
}

rule "default-subnet-public-ip" {
  resource = "aws_default_subnet"
  since    = "4.0.0"
  why      = "`map_public_ip_on_launch` is now true by default. Where it was switched off outside Terraform, new instances get public addresses again."
  effect   = "changes_access"

  advise {
    unset       = "map_public_ip_on_launch"
    stays_valid = true
    remedy      = "Set it as `aws ec2 describe-subnets` shows it."
  }
}

rule "default-vpc-settings" {
  resource = "aws_default_vpc"
  since    = "4.0.0"
  why      = "A default VPC now has DNS host names and no IPv6 range by default, whatever was set outside Terraform."
  effect   = "changes_in_place"

  advise {
    unset       = ["enable_dns_hostnames", "assign_generated_ipv6_cidr_block"]
    stays_valid = true
    remedy      = "If the plan changes one of them, set it to the value that it shows as the old one."
  }
}

rule "stack-set-caller" {
  resource = "aws_cloudformation_stack_set"
  since    = "4.1.0"
  why      = "The new `call_as` is missing from the state, so the next apply updates the stack set, which deploys it to all of its stacks again."
  effect   = "disrupts"
  adds     = ["call_as"]

  advise {
    unset       = "call_as"
    stays_valid = true
    remedy      = "Apply when that does no harm, or add `call_as` to `ignore_changes`."
  }
}

rule "login-reset" {
  resource = "aws_iam_user_login_profile"
  since    = "4.1.0"
  until    = "5.46.0"
  why      = "Until 5.46, a login that requires a reset is replaced, with a new password, once the user has made that reset."
  effect   = "replaces"

  advise {
    set            = "password_reset_required"
    matching       = "true"
    or_unknown     = true
    unless_ignored = "password_reset_required"
    stays_valid    = true
    remedy         = "Go to 5.46 or later, or add it to `ignore_changes`."
  }
}

rule "dms-s3-defaults" {
  resource = "aws_dms_endpoint"
  since    = "4.2.0"
  until    = "6.0.0"
  why      = "`s3_settings` has new arguments, whose defaults overrule what `extra_connection_attributes` says."
  effect   = "disrupts"
  adds     = ["s3_settings.{add_column_name,canned_acl_for_objects,cdc_inserts_and_updates,cdc_inserts_only,cdc_max_batch_interval,cdc_min_file_size}", "s3_settings.{csv_null_value,data_page_size,date_partition_delimiter,date_partition_sequence,dict_page_size_limit}", "s3_settings.{enable_statistics,encoding_type,include_op_for_full_load,max_file_size,preserve_transactions}", "s3_settings.{rfc_4180,row_group_length,use_csv_no_sup_value}"]

  advise {
    unset       = ["s3_settings.{add_column_name,canned_acl_for_objects,cdc_inserts_and_updates,cdc_inserts_only,cdc_max_batch_interval,cdc_min_file_size}", "s3_settings.{csv_null_value,data_page_size,date_partition_delimiter,date_partition_sequence,dict_page_size_limit}", "s3_settings.{enable_statistics,encoding_type,include_op_for_full_load,max_file_size,preserve_transactions}", "s3_settings.{rfc_4180,row_group_length,use_csv_no_sup_value}"]
    when        = old.extra_connection_attributes != null
    stays_valid = true
    remedy      = "Repeat in `s3_settings` what `extra_connection_attributes` sets."
  }
}

rule "user-data-in-place" {
  resource = "aws_instance"
  since    = "4.2.0"
  why      = "A change of the user data used to make a new instance. It now stops and starts the old one, which does not run the script again."
  effect   = "disrupts"

  # Not where `user_data` may hold Base64: version 6 plans a change of that, which would then replace the instance.
  pin "user_data_replace_on_change" {
    value = true
    when = (
      (written(old.user_data_base64) && !written(old.user_data)) ||
      (calls(old.user_data, "file", "templatefile") && !has_text(old.user_data, "b64", "base64")) ||
      has_text(old.user_data, "#!", "#cloud-config", "<powershell>", "<script>")
    )
  }

  advise {
    unset = "user_data_replace_on_change"
    when = (
      written(old.user_data) &&
      (!calls(old.user_data, "file", "templatefile") || has_text(old.user_data, "b64", "base64")) &&
      !has_text(old.user_data, "#!", "#cloud-config", "<powershell>", "<script>")
    )
    unless_ignored = "user_data"
    stays_valid    = true
    remedy         = "To get a new instance as before, set it to true (4.7 or later). First make sure that `user_data` is not Base64."
  }
}

rule "profile-type" {
  resource = "aws_appconfig_configuration_profile"
  since    = "4.6.0"
  why      = "`type` is new, and `AWS.Freeform` by default. A profile for which AWS reports no type is replaced."
  effect   = "replaces"
  adds     = ["type"]

  advise {
    unset       = "type"
    stays_valid = true
    remedy      = "If `aws appconfig get-configuration-profile` shows no type, add `type` to `ignore_changes`."
  }
}

rule "launch-configuration-public-ip" {
  resource = "aws_launch_configuration"
  since    = "4.17.0"
  until    = "4.20.0"
  why      = "Until 4.20, an unset `associate_public_ip_address` is sent as false, so a new launch configuration overrules the subnet's setting."
  effect   = "changes_access"

  advise {
    unset       = "associate_public_ip_address"
    stays_valid = true
    remedy      = "Go to 4.20 or later."
  }
}

rule "share-permissions" {
  resource = "aws_ram_resource_share"
  since    = "4.17.0"
  until    = "4.17.1"
  why      = "In 4.17.0, leaving the new `permission_arns` out replaces a share that has permissions."
  effect   = "replaces"
  adds     = ["permission_arns"]

  advise {
    unset       = "permission_arns"
    stays_valid = true
    remedy      = "Go to 4.17.1 or later."
  }
}

rule "spread-level" {
  resource = "aws_placement_group"
  since    = "4.22.0"
  until    = "4.60.0"
  why      = "`spread_level` is new. Until 4.60, leaving it out replaces a group for which AWS reports one."
  effect   = "replaces"
  adds     = ["spread_level"]

  advise {
    unset       = "spread_level"
    when        = old.strategy == "spread"
    stays_valid = true
    remedy      = "Go to 4.60 or later, or set it to the level that `aws ec2 describe-placement-groups` shows."
  }
}

rule "dms-start-time" {
  resource = "aws_dms_endpoint"
  since    = "4.33.0"
  until    = "6.0.0"
  why      = "`s3_settings.use_task_start_time_for_full_load_timestamp` is new, and its default overrules what `extra_connection_attributes` says."
  effect   = "disrupts"
  adds     = ["s3_settings.use_task_start_time_for_full_load_timestamp"]

  advise {
    unset       = "s3_settings.use_task_start_time_for_full_load_timestamp"
    when        = old.extra_connection_attributes != null && replace(lower(old.extra_connection_attributes), "usetaskstarttime", "") != lower(old.extra_connection_attributes)
    stays_valid = true
    remedy      = "Repeat in `s3_settings` what `extra_connection_attributes` sets."
  }
}

rule "default-vpc-metrics" {
  resource = "aws_default_vpc"
  since    = "4.35.0"
  until    = "4.56.0"
  why      = "Until 4.56, a default VPC has its metrics of address usage switched on by default."
  effect   = "changes_in_place"
  adds     = ["enable_network_address_usage_metrics"]

  pin "enable_network_address_usage_metrics" {
    value = false
  }
}

rule "lightsail-address-type" {
  resource = "aws_lightsail_instance"
  since    = "4.39.0"
  why      = "`ip_address_type` is new, and `dualstack` by default. An instance that has only IPv4, as older ones do, gets a public IPv6 address."
  effect   = "changes_access"
  adds     = ["ip_address_type"]

  advise {
    unset       = "ip_address_type"
    stays_valid = true
    remedy      = "Set it to the type that `aws lightsail get-instance` shows."
  }
}

rule "dms-header-rows" {
  resource = "aws_dms_endpoint"
  since    = "4.49.0"
  until    = "6.0.0"
  why      = "`s3_settings.ignore_header_rows` is new, and its default overrules what `extra_connection_attributes` says."
  effect   = "disrupts"
  adds     = ["s3_settings.ignore_header_rows"]

  advise {
    unset       = "s3_settings.ignore_header_rows"
    when        = old.extra_connection_attributes != null && replace(lower(old.extra_connection_attributes), "ignoreheaderrows", "") != lower(old.extra_connection_attributes)
    stays_valid = true
    remedy      = "Repeat in `s3_settings` what `extra_connection_attributes` sets."
  }
}

rule "dms-file-size" {
  resource = "aws_dms_endpoint"
  since    = "4.49.0"
  until    = "6.0.0"
  why      = "The default of `cdc_min_file_size` is now 32000, and was 32."
  effect   = "changes_in_place"

  pin "s3_settings.cdc_min_file_size" {
    value      = 32
    introduced = "4.2.0"
  }
}

rule "feature-table-format" {
  resource = "aws_sagemaker_feature_group"
  since    = "4.62.0"
  why      = "`table_format` is new, and `Glue` by default. From 5.25, a feature group for which AWS reports no format is replaced."
  effect   = "replaces"
  adds     = ["offline_store_config.table_format"]

  advise {
    unset       = "offline_store_config.table_format"
    stays_valid = true
    remedy      = "If `aws sagemaker describe-feature-group` shows no format, add `offline_store_config[0].table_format` to `ignore_changes`."
  }
}

rule "copied-tags" {
  resource = "aws_fsx_{backup,openzfs_snapshot}"
  since    = "4.63.0"
  why      = "Unset `tags` no longer keep what AWS copied from the file system or the volume."
  effect   = "changes_in_place"

  advise {
    unset       = "tags"
    stays_valid = true
    remedy      = "If the plan takes tags off, list them in `tags`."
  }
}

rule "new-finding-generator" {
  resource = "aws_securityhub_account"
  since    = "4.64.0"
  until    = "5.14.0"
  why      = "Until 5.14, an account is switched to consolidated control findings by default. That archives its findings and makes new ones."
  effect   = "disrupts"
  adds     = ["control_finding_generator"]

  advise {
    unset       = "control_finding_generator"
    stays_valid = true
    remedy      = "Go to 5.14 or later, or set it to the value that `aws securityhub describe-hub` shows."
  }
}

rule "invocation-repeats" {
  resource = "aws_lambda_invocation"
  since    = "5.1.0"
  until    = "5.84.0"
  why      = "Until 5.84, two new arguments are missing from the state, so the next apply calls the function again."
  effect   = "disrupts"
  adds     = ["lifecycle_scope", "terraform_key"]

  advise {
    unset       = ["lifecycle_scope", "terraform_key"]
    stays_valid = true
    remedy      = "Go to 5.84 or later, or add both to `ignore_changes`."
  }
}

rule "tags-replace" {
  provider_block = true
  since          = "5.6.0"
  until          = "5.6.1"
  why            = "In 5.6.0, a change of its tags can replace a resource."
  effect         = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Go to 5.6.1 or later."
  }
}

rule "host-asset" {
  resource = "aws_ec2_host"
  since    = "5.9.0"
  until    = "5.14.0"
  why      = "`asset_id` is new. Until 5.14, leaving it out replaces a host on an Outpost."
  effect   = "replaces"
  adds     = ["asset_id"]

  advise {
    unset       = "asset_id"
    when        = old.outpost_arn != null
    stays_valid = true
    remedy      = "Go to 5.14 or later."
  }
}

rule "cache-cluster-encryption" {
  resource = "aws_elasticache_cluster"
  since    = "5.16.0"
  until    = "5.17.0"
  why      = "In 5.16, `transit_encryption_enabled` is false by default, which replaces a member of an encrypted replication group."
  effect   = "replaces"
  adds     = ["transit_encryption_enabled"]

  advise {
    unset       = "transit_encryption_enabled"
    when        = old.replication_group_id != null
    stays_valid = true
    remedy      = "Go to 5.17 or later."
  }
}

rule "dms-glue-catalog" {
  resource = "aws_dms_endpoint"
  since    = "5.21.0"
  until    = "6.0.0"
  why      = "`s3_settings.glue_catalog_generation` is new, and its default overrules what `extra_connection_attributes` says."
  effect   = "disrupts"
  adds     = ["s3_settings.glue_catalog_generation"]

  advise {
    unset       = "s3_settings.glue_catalog_generation"
    when        = old.extra_connection_attributes != null && replace(lower(old.extra_connection_attributes), "gluecatalog", "") != lower(old.extra_connection_attributes)
    stays_valid = true
    remedy      = "Repeat in `s3_settings` what `extra_connection_attributes` sets."
  }
}

rule "log-group-class" {
  resource = "aws_cloudwatch_log_group"
  since    = "5.30.0"
  until    = "5.31.0"
  why      = "In 5.30, `log_group_class` is `STANDARD` by default. In a region that has no classes, that replaces the log group."
  effect   = "loses_data"
  adds     = ["log_group_class"]

  advise {
    unset       = "log_group_class"
    stays_valid = true
    remedy      = "Go to 5.31 or later."
  }
}

rule "billing-privacy" {
  resource = "aws_route53domains_registered_domain"
  since    = "5.41.0"
  why      = "`billing_privacy` is new, and true by default, whatever the domain's billing contact has."
  effect   = "changes_in_place"
  adds     = ["billing_privacy"]

  advise {
    unset       = "billing_privacy"
    stays_valid = true
    remedy      = "If the plan changes it, set it to false."
  }
}

rule "job-definition-revision" {
  resource = "aws_batch_job_definition"
  since    = "5.44.0"
  why      = "The new `deregister_on_new_revision` is missing from the state. The next apply registers a new revision and deregisters the old one, though the plan shows no new `arn`."
  effect   = "replaces"
  adds     = ["deregister_on_new_revision"]

  advise {
    unset       = "deregister_on_new_revision"
    stays_valid = true
    remedy      = "Apply twice, so that what reads the `arn` follows, and update whatever else names the revision. Or add the argument to `ignore_changes`."
  }
}

rule "unhealthy-nodes" {
  resource = "aws_emr_cluster"
  since    = "5.44.0"
  why      = "`unhealthy_node_replacement` is new, and false by default, while AWS may have switched it on."
  effect   = "disrupts"
  adds     = ["unhealthy_node_replacement"]

  advise {
    unset       = "unhealthy_node_replacement"
    stays_valid = true
    remedy      = "Set it as `aws emr describe-cluster` shows it."
  }
}

rule "action-group-prepares" {
  resource   = "aws_bedrockagent_agent_action_group"
  since      = "5.70.0"
  why        = "A change to an action group now prepares its agent by default, and so does the next apply."
  effect     = "changes_in_place"
  adds       = ["prepare_agent"]
  checked_in = "5.70.0"

  advise {
    unset       = "prepare_agent"
    stays_valid = true
    remedy      = "Set it to false if the agent's draft must stay as it is."
  }
}

rule "zone-rebalancing" {
  resource = "aws_ecs_service"
  since    = "5.77.0"
  until    = "6.12.0"
  why      = "Until 6.12, `availability_zone_rebalancing` is `DISABLED` by default, while AWS may have switched it on."
  effect   = "disrupts"
  adds     = ["availability_zone_rebalancing"]

  advise {
    unset       = "availability_zone_rebalancing"
    when        = old.scheduling_strategy != "DAEMON" && coalesce(old.desired_count, 2) > 1
    stays_valid = true
    remedy      = "If the plan changes it, set it to `ENABLED`."
  }
}

rule "small-object-transitions" {
  resource = "aws_s3_bucket_lifecycle_configuration"
  since    = "5.86.0"
  why      = "The default of `transition_default_minimum_object_size` is now `all_storage_classes_128K`. Rules from before September 2024 also move smaller objects to Glacier, and would stop."
  effect   = "disrupts"
  differs  = "transition_default_minimum_object_size"

  advise {
    set         = "rule.{transition,noncurrent_version_transition}.storage_class"
    matching    = "{DEEP_ARCHIVE,GLACIER}"
    or_unknown  = true
    when        = old.transition_default_minimum_object_size == null
    stays_valid = true
    remedy      = "Set `transition_default_minimum_object_size` as `aws s3api get-bucket-lifecycle-configuration` shows it."
  }
}

rule "video-logging" {
  resource   = "aws_bedrock_model_invocation_logging_configuration"
  since      = "5.88.0"
  why        = "Videos are now logged by default."
  effect     = "disrupts"
  adds       = ["logging_config.video_data_delivery_enabled"]
  checked_in = "5.88.0"

  advise {
    unset       = "logging_config.video_data_delivery_enabled"
    stays_valid = true
    remedy      = "If the plan changes it, set it to false."
  }
}

rule "template-user-data" {
  resource = "aws_{instance,spot_instance_request}"
  since    = "6.0.0"
  why      = "Unset `user_data` no longer keeps what the instance got from its launch template. The next apply stops the instance to clear it."
  effect   = "disrupts"

  advise {
    unset       = "user_data"
    when        = old.launch_template && old.user_data_base64 == null
    stays_valid = true
    remedy      = "If the template has user data, add `user_data` to `ignore_changes`."
  }
}

rule "cluster-os-release" {
  resource = "aws_emr_cluster"
  since    = "6.1.0"
  why      = "`os_release_label` is new. AWS chooses one for most clusters, and leaving it out then replaces the cluster."
  effect   = "replaces"
  adds     = ["os_release_label"]

  advise {
    unset       = "os_release_label"
    when        = old.custom_ami_id == null
    stays_valid = true
    remedy      = "Add it to `ignore_changes`, or set it to the `OSReleaseLabel` that `aws emr describe-cluster` shows."
  }
}

rule "core-network-dns" {
  data   = "aws_networkmanager_core_network_policy_document"
  since  = "6.3.0"
  why    = "The document now states whether DNS support and references to security groups are on, so the core network gets a new version of its policy."
  effect = "changes_in_place"
  adds   = ["core_network_configuration.{dns_support,security_group_referencing_support}"]

  advise {
    unset       = "core_network_configuration.{dns_support,security_group_referencing_support}"
    stays_valid = true
    remedy      = "Set both as the live policy has them, and apply when a change of the policy does no harm."
  }
}

rule "blocked-encryption" {
  resource = "aws_s3_bucket_server_side_encryption_configuration"
  since    = "6.22.0"
  until    = "6.40.0"
  why      = "`blocked_encryption_types` is new. Until 6.40, leaving it out plans to take away what AWS reports."
  effect   = "changes_access"
  adds     = ["rule.blocked_encryption_types"]

  advise {
    unset       = "rule.blocked_encryption_types"
    stays_valid = true
    remedy      = "Go to 6.40 or later, or set it to the value that `terraform plan` shows as the old one."
  }
}

rule "centralized-data-sources" {
  resource   = "aws_observabilityadmin_centralization_rule_for_organization"
  since      = "6.39.0"
  why        = "`data_source_selection_criteria` is new, and selects every data source by default."
  effect     = "disrupts"
  adds       = ["rule.source.source_logs_configuration.data_source_selection_criteria"]
  checked_in = "6.39.0"

  advise {
    unset       = "rule.source.source_logs_configuration.data_source_selection_criteria"
    stays_valid = true
    remedy      = "If the plan changes it, name the data sources whose logs are to be copied."
  }
}
