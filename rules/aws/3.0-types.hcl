# Values that have another type in version 3. Checked with builds of 2.70.0 and 3.74.1.
provider = "hashicorp/aws"
since    = "3.0.0"

rule "autoscaling-groups-lookup-list-3" {
  data = "aws_autoscaling_groups"
  why  = "`filter.values` is now a list, not a set."

  change_type {
    paths = "filter.values"
    to    = "list"
  }
}

rule "ec2-instance-type-offerings-lookup-list-3" {
  data = "aws_ec2_instance_type_offerings"
  why  = "`instance_types` is now a list, not a set."

  change_type {
    paths = "instance_types"
    to    = "list"
  }
}

rule "iam-policy-document-lookup-list-3" {
  data = "aws_iam_policy_document"
  why  = "`statement.condition.values` is now a list, not a set."

  change_type {
    paths = "statement.condition.values"
    to    = "list"
  }
}

rule "launch-template-lookup-string-3" {
  data = "aws_launch_template"
  why  = "`network_interfaces.delete_on_termination` is now a string."

  change_type {
    paths = "network_interfaces.delete_on_termination"
    to    = "string"
  }
}

rule "target-group-string-3" {
  resource = ["aws_alb_target_group", "aws_lb_target_group"]
  why      = "`deregistration_delay` is now a string."

  change_type {
    paths = "deregistration_delay"
    to    = "string"
  }
}

rule "api-gateway-usage-plan-set-3" {
  resource = "aws_api_gateway_usage_plan"
  why      = "`api_stages` is now a set, which has no order."

  change_type {
    paths = "api_stages"
    to    = "set"
  }
}

rule "cognito-identity-pool-set-3" {
  resource = "aws_cognito_identity_pool"
  why      = "`openid_connect_provider_arns` is now a set, which has no order."

  change_type {
    paths = "openid_connect_provider_arns"
    to    = "set"
  }
}

rule "cognito-user-pool-set-3" {
  resource = "aws_cognito_user_pool"
  why      = "`username_attributes` is now a set, which has no order."

  change_type {
    paths = "username_attributes"
    to    = "set"
  }
}

rule "database-set-3" {
  resource = ["aws_db_instance", "aws_rds_cluster"]
  why      = "`enabled_cloudwatch_logs_exports` is now a set, which has no order."

  change_type {
    paths = "enabled_cloudwatch_logs_exports"
    to    = "set"
  }
}

rule "dynamodb-table-set-3" {
  resource = "aws_dynamodb_table"
  why      = "`global_secondary_index.non_key_attributes` is now a set, which has no order."

  change_type {
    paths = "global_secondary_index.non_key_attributes"
    to    = "set"
  }
}

rule "elasticache-cluster-list-3" {
  resource = "aws_elasticache_cluster"
  why      = "`snapshot_arns` is now a list, not a set."

  change_type {
    paths = "snapshot_arns"
    to    = "list"
  }
}

rule "fsx-lustre-file-system-list-3" {
  resource = "aws_fsx_lustre_file_system"
  why      = "`network_interface_ids` is now a list, not a set."

  change_type {
    paths = "network_interface_ids"
    to    = "list"
  }
}

rule "glue-connection-set-3" {
  resource = "aws_glue_connection"
  why      = "`physical_connection_requirements.security_group_id_list` is now a set, which has no order."

  change_type {
    paths = "physical_connection_requirements.security_group_id_list"
    to    = "set"
  }
}

rule "kinesis-analytics-application-list-3" {
  resource = "aws_kinesis_analytics_application"
  why      = "`inputs.stream_names` is now a list, not a set."

  change_type {
    paths = "inputs.stream_names"
    to    = "list"
  }
}

rule "kinesis-analytics-application-set-3" {
  resource = "aws_kinesis_analytics_application"
  why      = "`outputs` is now a set, which has no order."

  change_type {
    paths = "outputs"
    to    = "set"
  }
}

rule "launch-template-string-3" {
  resource = "aws_launch_template"
  why      = "`network_interfaces.delete_on_termination` is now a string."

  change_type {
    paths = "network_interfaces.delete_on_termination"
    to    = "string"
  }
}

rule "mq-broker-string-3" {
  resource = "aws_mq_broker"
  why      = "`logs.audit` is now a string."

  change_type {
    paths = "logs.audit"
    to    = "string"
  }
}

rule "msk-cluster-set-3" {
  resource = "aws_msk_cluster"
  why      = "`broker_node_group_info.client_subnets` and `broker_node_group_info.security_groups` are now sets, which have no order."

  change_type {
    paths = ["broker_node_group_info.client_subnets", "broker_node_group_info.security_groups"]
    to    = "set"
  }
}

rule "sns-sms-preferences-number-3" {
  resource = "aws_sns_sms_preferences"
  why      = "`monthly_spend_limit` is now a number."

  change_type {
    paths = "monthly_spend_limit"
    to    = "number"
  }
}

rule "storagegateway-nfs-file-share-string-3" {
  resource = "aws_storagegateway_nfs_file_share"
  why      = "`nfs_file_share_defaults.group_id` and `nfs_file_share_defaults.owner_id` are now strings."

  change_type {
    paths = ["nfs_file_share_defaults.group_id", "nfs_file_share_defaults.owner_id"]
    to    = "string"
  }
}

rule "wafv2-web-acl-logging-configuration-list-3" {
  resource = "aws_wafv2_web_acl_logging_configuration"
  why      = "`redacted_fields` is now a list, not a set."

  change_type {
    paths = "redacted_fields"
    to    = "list"
  }
}
