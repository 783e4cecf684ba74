# Values that have another type in version 4. Checked with builds of 3.74.1 and 4.67.0.
provider = "hashicorp/aws"
since    = "4.0.0"

rule "plural-lookup-arns-list-4" {
  data = ["aws_cognito_user_pools", "aws_efs_access_points"]
  why  = "`arns` and `ids` are now lists, not sets."

  change_type {
    paths = ["arns", "ids"]
    to    = "list"
  }
}

rule "db-event-categories-lookup-list-4" {
  data = "aws_db_event_categories"
  why  = "`event_categories` is now a list, not a set."

  change_type {
    paths = "event_categories"
    to    = "list"
  }
}

rule "filter-lookup-list-4" {
  data = [
    "aws_ebs_volumes", "aws_ec2_coip_pools", "aws_ec2_local_gateway_route_tables",
    "aws_ec2_local_gateway_virtual_interface_groups", "aws_ec2_local_gateways",
    "aws_ec2_transit_gateway_route_tables", "aws_network_acls", "aws_network_interfaces", "aws_route_tables",
    "aws_vpc_peering_connections", "aws_vpcs",
  ]
  why = "`filter.values` is now a list, not a set."

  change_type {
    paths = "filter.values"
    to    = "list"
  }
}

rule "plural-lookup-ids-list-4" {
  data = [
    "aws_ebs_volumes", "aws_ec2_local_gateway_route_tables", "aws_ec2_local_gateways",
    "aws_ec2_transit_gateway_route_tables", "aws_network_acls", "aws_network_interfaces", "aws_route_tables",
    "aws_vpc_peering_connections", "aws_vpcs",
  ]
  why = "`ids` is now a list, not a set."

  change_type {
    paths = "ids"
    to    = "list"
  }
}

rule "ec2-coip-pools-lookup-list-4" {
  data = "aws_ec2_coip_pools"
  why  = "`pool_ids` is now a list, not a set."

  change_type {
    paths = "pool_ids"
    to    = "list"
  }
}

rule "ec2-local-gateway-virtual-interface-groups-lookup-list-4" {
  data = "aws_ec2_local_gateway_virtual_interface_groups"
  why  = "`ids` and `local_gateway_virtual_interface_ids` are now lists, not sets."

  change_type {
    paths = ["ids", "local_gateway_virtual_interface_ids"]
    to    = "list"
  }
}

rule "filter-lookup-set-4" {
  data = [
    "aws_ec2_managed_prefix_list", "aws_ec2_transit_gateway", "aws_ec2_transit_gateway_dx_gateway_attachment",
    "aws_ec2_transit_gateway_route_table", "aws_ec2_transit_gateway_vpc_attachment",
    "aws_ec2_transit_gateway_vpn_attachment", "aws_imagebuilder_components",
    "aws_imagebuilder_distribution_configurations", "aws_imagebuilder_image_recipes",
    "aws_imagebuilder_infrastructure_configurations", "aws_instance", "aws_prefix_list", "aws_regions",
    "aws_vpc_endpoint_service",
  ]
  why = "`filter.values` is now a set, which has no order."

  change_type {
    paths = "filter.values"
    to    = "set"
  }
}

rule "emr-release-labels-lookup-list-4" {
  data = "aws_emr_release_labels"
  why  = "`release_labels` is now a list, not a set."

  change_type {
    paths = "release_labels"
    to    = "list"
  }
}

rule "identity-store-lookup-filter-list-4" {
  data = ["aws_identitystore_group", "aws_identitystore_user"]
  why  = "`filter` is now a list, not a set."

  change_type {
    paths = "filter"
    to    = "list"
  }
}

rule "launch-configuration-lookup-number-4" {
  data = "aws_launch_configuration"
  why  = "`ebs_block_device.throughput` and `root_block_device.throughput` are now numbers."

  change_type {
    paths = ["ebs_block_device.throughput", "root_block_device.throughput"]
    to    = "number"
  }
}

rule "ssoadmin-instances-lookup-list-4" {
  data = "aws_ssoadmin_instances"
  why  = "`arns` and `identity_store_ids` are now lists, not sets."

  change_type {
    paths = ["arns", "identity_store_ids"]
    to    = "list"
  }
}

rule "cloudwatch-event-target-list-4" {
  resource = "aws_cloudwatch_event_target"
  why      = "`http_target.path_parameter_values` is now a list, not a set."

  change_type {
    paths = "http_target.path_parameter_values"
    to    = "list"
  }
}

rule "config-remediation-configuration-list-4" {
  resource = "aws_config_remediation_configuration"
  why      = "`parameter` is now a list, not a set."

  change_type {
    paths = "parameter"
    to    = "list"
  }
}

rule "db-proxy-list-4" {
  resource = "aws_db_proxy"
  why      = "`auth` is now a list, not a set."

  change_type {
    paths = "auth"
    to    = "list"
  }
}

rule "ec2-client-vpn-endpoint-set-4" {
  resource = "aws_ec2_client_vpn_endpoint"
  why      = "`authentication_options` is now a set, which has no order."

  change_type {
    paths = "authentication_options"
    to    = "set"
  }
}

rule "ec2-client-vpn-endpoint-list-4" {
  resource = "aws_ec2_client_vpn_endpoint"
  why      = "`dns_servers` is now a list, not a set."

  change_type {
    paths = "dns_servers"
    to    = "list"
  }
}

rule "elasticache-replication-group-string-4" {
  resource = "aws_elasticache_replication_group"
  why      = "`auto_minor_version_upgrade` is now a string."

  change_type {
    paths = "auto_minor_version_upgrade"
    to    = "string"
  }
}

rule "gamelift-fleet-set-4" {
  resource = "aws_gamelift_fleet"
  why      = "`ec2_inbound_permission` is now a set, which has no order."

  change_type {
    paths = "ec2_inbound_permission"
    to    = "set"
  }
}

rule "iam-openid-connect-provider-set-4" {
  resource = "aws_iam_openid_connect_provider"
  why      = "`client_id_list` is now a set, which has no order."

  change_type {
    paths = "client_id_list"
    to    = "set"
  }
}

rule "macie2-member-bool-4" {
  resource = "aws_macie2_member"
  why      = "`invitation_disable_email_notification` is now a bool."

  change_type {
    paths = "invitation_disable_email_notification"
    to    = "bool"
  }
}

rule "network-acl-rule-number-4" {
  resource = "aws_network_acl_rule"
  why      = "`icmp_code` and `icmp_type` are now numbers."

  change_type {
    paths = ["icmp_code", "icmp_type"]
    to    = "number"
  }
}

rule "networkfirewall-rule-group-list-4" {
  resource = "aws_networkfirewall_rule_group"
  why      = "`rule_group.rules_source.stateful_rule` is now a list, not a set."

  change_type {
    paths = "rule_group.rules_source.stateful_rule"
    to    = "list"
  }
}

rule "route53-record-list-4" {
  resource = "aws_route53_record"
  why      = "`alias` is now a list, not a set."

  change_type {
    paths = "alias"
    to    = "list"
  }
}

rule "s3-bucket-list-4" {
  resource = "aws_s3_bucket"
  why      = "`logging` is now a list, not a set."

  change_type {
    paths = "logging"
    to    = "list"
  }
}

rule "s3-bucket-replication-configuration-list-4" {
  resource = "aws_s3_bucket_replication_configuration"
  why      = "`rule` is now a list, not a set."

  change_type {
    paths = "rule"
    to    = "list"
  }
}
