# What the minor releases of version 5 took away or deprecated. Checked with builds of 4.67.0 and 5.100.0, so each
# change is known only to lie between the two.
provider = "hashicorp/aws"
since    = "5.100.0"
guide    = "https://github.com/hashicorp/terraform-provider-aws/blob/release/5.x/CHANGELOG.md"

rule "unused-endpoints-5" {
  provider_block = true
  why            = "The provider no longer takes endpoints for services that it has no resources for."

  remove {
    arguments = [
      "endpoints.{alexaforbusiness,amplifybackend,amplifyuibuilder,apigatewaymanagementapi,appconfigdata}",
      "endpoints.{applicationcostprofiler,applicationdiscovery,applicationdiscoveryservice,augmentedairuntime}",
      "endpoints.{backupgateway,billingconductor,braket,chimesdkidentity,chimesdkmeetings,chimesdkmessaging}",
      "endpoints.{clouddirectory,cloudsearchdomain,codestar,cognitosync,comprehendmedical,connectcontactlens}",
      "endpoints.{connectparticipant,connectwisdomservice,discovery,dynamodbstreams,ebs,ec2instanceconnect}",
      "endpoints.{elasticinference,finspacedata,forecast,forecastquery,forecastqueryservice,forecastservice}",
      "endpoints.{frauddetector,greengrassv2,health,honeycode,iot1clickdevices,iot1clickdevicesservice}",
      "endpoints.{iot1clickprojects,iotdata,iotdataplane,iotdeviceadvisor,ioteventsdata,iotfleethub,iotjobsdata}",
      "endpoints.{iotjobsdataplane,iotsecuretunneling,iotsitewise,iotthingsgraph,iottwinmaker,iotwireless}",
      "endpoints.{kinesisvideoarchivedmedia,kinesisvideomedia,kinesisvideosignaling,kinesisvideosignalingchannels}",
      "endpoints.{lexruntime,lexruntimeservice,lexruntimev2,lexv2runtime,lookoutequipment,lookoutforvision}",
      "endpoints.{lookoutvision,machinelearning,macie,managedblockchain,marketplacecatalog}",
      "endpoints.{marketplacecommerceanalytics,marketplaceentitlement,marketplaceentitlementservice}",
      "endpoints.{marketplacemetering,mediastoredata,mediatailor,meteringmarketplace,mgh,migrationhub}",
      "endpoints.{migrationhubconfig,migrationhubrefactorspaces,migrationhubstrategy}",
      "endpoints.{migrationhubstrategyrecommendations,mobile,mturk,nimble,nimblestudio,opsworkscm,panorama}",
      "endpoints.{personalize,personalizeevents,personalizeruntime,pi,pinpointemail,pinpointsmsvoice,proton}",
      "endpoints.{qldbsession,robomaker,route53recoverycluster,sagemakera2iruntime,sagemakeredge}",
      "endpoints.{sagemakeredgemanager,sagemakerfeaturestoreruntime,sagemakerruntime,sms,snowball}",
      "endpoints.{snowdevicemanagement,ssooidc,support,textract,transcribestreaming,transcribestreamingservice}",
      "endpoints.{translate,voiceid,wisdom,workdocs,workmailmessageflow}",
    ]
    reason = "the provider does not call that service"
  }
}

rule "paused-endpoints-5" {
  provider_block = true
  until          = "6.0.0"
  why            = "Version 5 takes no endpoints for these services. Later releases of version 6 do."

  remove {
    arguments = "endpoints.{rdsdata,rdsdataservice,savingsplans,workmail}"
    reason    = "the provider does not call that service"
  }
}

rule "filter-values-set" {
  data = [
    "aws_{ami,ami_ids,customer_gateway,ebs_snapshot,ebs_snapshot_ids,ebs_volume,ebs_volumes}",
    "aws_{ec2_client_vpn_endpoint,ec2_coip_pools,ec2_host,ec2_instance_type_offering}",
    "aws_{ec2_instance_type_offerings,ec2_instance_types,ec2_local_gateway_route_tables}",
    "aws_{ec2_local_gateway_virtual_interface_groups,ec2_local_gateways,ec2_managed_prefix_lists}",
    "aws_{ec2_public_ipv4_pools,ec2_spot_price,ec2_transit_gateway_connect}",
    "aws_{ec2_transit_gateway_connect_peer,ec2_transit_gateway_multicast_domain}",
    "aws_{ec2_transit_gateway_route_table_associations,ec2_transit_gateway_route_table_propagations}",
    "aws_{ec2_transit_gateway_route_tables,ec2_transit_gateway_vpc_attachments,eips,instances,key_pair}",
    "aws_{launch_template,licensemanager_grants,licensemanager_received_licenses,nat_gateways}",
    "aws_{network_acls,network_interface,network_interfaces,route_tables,security_groups,subnets}",
    "aws_{vpc_ipam_pool,vpc_ipam_pool_cidrs,vpc_ipam_pools,vpc_peering_connections,vpcs}",
  ]
  why = "A filter's `values` are now a set."

  change_type {
    paths = "filter.values"
    to    = "set"
  }
}

rule "lists-to-sets-5" {
  resource = [
    "aws_{cloudtrail,db_proxy,kinesis_firehose_delivery_stream,lakeformation_permissions,medialive_channel}",
    "aws_{quicksight_data_set,quicksight_folder,quicksight_template,redshiftserverless_workgroup}",
    "aws_sesv2_configuration_set_event_destination",
  ]
  why = "Some lists whose order AWS does not keep are now sets, which have no index."

  change_type {
    paths = [
      "{insight_selector,auth,permissions,permissions_with_grant_option,config_parameter}",
      "{elasticsearch,extended_s3,http_endpoint,opensearch,redshift,splunk}_configuration.processing_configuration.processors.parameters",
      "vpc.{availability_zones,security_group_ids,subnet_ids}",
      "definition.calculated_fields",
      "event_destination.matching_event_types",
    ]
    to = "set"
  }
}

rule "neptune-log-types-set" {
  data = "aws_neptune_engine_version"
  why  = "`exportable_log_types` is now a set."

  change_type {
    paths = "exportable_log_types"
    to    = "set"
  }
}

rule "now-strings-5" {
  resource = ["aws_codeartifact_domain", "aws_elasticache_replication_group", "aws_quicksight_template"]
  data     = ["aws_{alb,lb}_target_group", "aws_imagebuilder_image_recipe"]
  why      = "Some numbers and booleans are now strings."

  change_type {
    paths = [
      "{asset_size_bytes,at_rest_encryption_enabled,deregistration_delay}",
      "block_device_mapping.ebs.{delete_on_termination,encrypted}",
      "definition.sheets.{layouts,sheet_control_layouts}.configuration.grid_layout.elements.{column,row}_index",
    ]
    to = "string"
  }
}

rule "now-numbers-5" {
  resource = ["aws_dx_connection", "aws_s3_bucket_lifecycle_configuration"]
  data     = "aws_dx_connection"
  why      = "Some strings that held numbers are now numbers."

  change_type {
    paths = [
      "vlan_id",
      "rule.filter.object_size_{greater,less}_than",
      "rule.noncurrent_version_{expiration,transition}.newer_noncurrent_versions",
    ]
    to = "number"
  }
}

rule "lifecycle-empty-numbers" {
  resource = "aws_s3_bucket_lifecycle_configuration"
  why      = "Sizes and counts of versions are now numbers, so an empty string no longer stands for none."

  remove {
    arguments = ["rule.filter.object_size_{greater,less}_than", "rule.noncurrent_version_{expiration,transition}.newer_noncurrent_versions"]
    values    = [""]
    reason    = "it was empty"
  }
}

rule "lifecycle-noncurrent-days" {
  resource = "aws_s3_bucket_lifecycle_configuration"
  why      = "`noncurrent_days` is now required."

  advise {
    unset  = "rule.noncurrent_version_{expiration,transition}.noncurrent_days"
    remedy = "Set it to the days that `aws s3api get-bucket-lifecycle-configuration` shows."
  }
}

rule "unused-timeouts-5" {
  resource = "aws_{alb,lb}_listener"
  why      = "A listener has no timeout for reading any more."

  remove {
    arguments = "timeouts.read"
    reason    = "the provider has no such limit any more"
  }
}

rule "no-timeouts-5" {
  resource = ["aws_dms_replication_subnet_group", "aws_sesv2_dedicated_ip_pool"]
  why      = "These resources have no timeouts any more."

  remove {
    arguments = "timeouts"
    reason    = "the provider has no such limits any more"
  }
}

rule "read-only-tags-all" {
  resource = ["aws_appconfig_environment", "aws_batch_job_queue"]
  why      = "`tags_all` is now only an output."

  gone {
    paths          = "tags_all"
    stays_readable = true
    remedy         = "Put the tags in `tags`."
  }
}

rule "read-only-lookups-5" {
  data = ["aws_dms_endpoint", "aws_quicksight_data_set", "aws_route53_zone", "aws_secretsmanager_random_password"]
  why  = "These outputs could be set, which had no effect on what was found."

  remove {
    arguments = [
      "{elasticsearch,kafka,mongodb}_settings",
      "{extra_connection_attributes,column_level_permission_rules,resource_record_set_count,random_password}",
    ]
    stays_readable = true
  }
}

rule "dms-instance-lookup" {
  data = "aws_dms_replication_instance"
  why  = "Two outputs that AWS never reported are gone."

  gone {
    paths  = ["allow_major_version_upgrade", "apply_immediately"]
    remedy = "Write the value that you need. It belongs to a change, not to the instance."
  }
}

rule "ipam-pool-id" {
  data = "aws_vpc_ipam_pools"
  why  = "A pool in `ipam_pools` no longer has `ipam_pool_id`."

  gone {
    paths  = "ipam_pools.ipam_pool_id"
    remedy = "Read the pool's `id`."
  }
}

rule "role-last-used" {
  resource = "aws_iam_role"
  why      = "The resource no longer reports when a role was last used."

  gone {
    paths  = "role_last_used"
    remedy = "Read it from the data source `aws_iam_role`."
  }
}

rule "defaults-read-from-aws" {
  resource = "aws_{cloudwatch_event_rule,ec2_transit_gateway_vpc_attachment,rds_cluster,securityhub_account}"
  why      = "These arguments have no default any more. Where they are not set, Terraform takes what AWS has, and no longer corrects it."
  differs  = ["is_enabled", "transit_gateway_default_route_table_{association,propagation}", "backup_retention_period", "control_finding_generator"]
}

rule "stage-canary-deployment" {
  resource = "aws_api_gateway_stage"
  why      = "A canary must now name its deployment. It used to get the stage's."
  risk     = "If canary releases are made outside Terraform, this takes the canary back to the stage's deployment."

  fill "canary_settings.deployment_id" {
    value = top.deployment_id
  }

  keeps "canary_settings" {
    equal = coalesce(old.deployment_id, top.deployment_id) == new.deployment_id
  }
}

rule "now-required-5" {
  resource = "aws_appflow_flow"
  why      = "An S3 source now needs a `bucket_prefix`."

  advise {
    unset  = "source_flow_config.source_connector_properties.s3.bucket_prefix"
    remedy = "Set it to the prefix that `aws appflow describe-flow` shows."
  }
}

rule "cloud9-image" {
  resource = "aws_cloud9_environment_ec2"
  why      = "`image_id` is now required."

  advise {
    unset  = "image_id"
    remedy = "Name an image, such as `amazonlinux-2023-x86_64`, and add `image_id` to `ignore_changes`. Otherwise the environment is replaced."
  }
}

rule "dms-event-source" {
  resource = "aws_dms_event_subscription"
  why      = "`source_type` is now required."

  advise {
    unset  = "source_type"
    remedy = "Set it to `replication-instance` or `replication-task`. For the events of both, make two subscriptions."
  }
}

rule "ontap-capacity" {
  resource = "aws_fsx_ontap_file_system"
  why      = "`storage_capacity` is now required."

  advise {
    unset  = "storage_capacity"
    remedy = "Set it to the size in GiB that `terraform state show` gives."
  }
}

rule "security-group-rule-group" {
  resource = "aws_vpc_security_group_{egress,ingress}_rule"
  why      = "`security_group_id` is now required."

  advise {
    unset  = "security_group_id"
    remedy = "Name the group that the rule belongs to."
  }
}

rule "lattice-match" {
  resource = "aws_vpclattice_listener_rule"
  why      = "`match` now needs an `http_match` block."

  advise {
    unset  = "match.http_match"
    remedy = "Add one with the path, method or headers that the rule is for."
  }
}

rule "medialive-selectors" {
  resource = "aws_medialive_channel"
  why      = "A channel's audio and caption selectors now follow the names in the MediaLive API."

  rename "input_attachments.input_settings.audio_selector.selector_settings.audio_track_selection.track" {
    to = "tracks"
  }

  gone {
    paths  = "input_attachments.input_settings.caption_selector.selector_settings.dvb_tdt_settings"
    remedy = "Write `dvb_sub_source_settings`, which takes `ocr_language` and `pid`."
  }

  gone {
    paths  = "input_attachments.input_settings.caption_selector.selector_settings.embedded_source_settings.source_608_track_number"
    remedy = "Delete it. `source_608_channel_number` selects the captions."
  }
}

rule "event-rule-state" {
  resource = "aws_cloudwatch_event_rule"
  stage    = "cleanup"
  why      = "`is_enabled` is deprecated in favour of `state`."

  rewrite {
    takes = "is_enabled"

    write {
      state = old.is_enabled ? "ENABLED" : "DISABLED"
    }
  }

  redirect "is_enabled" {
    to = new.state != "DISABLED"
  }

  keeps {
    equal = (old.state == null ? old.is_enabled != false : old.state != "DISABLED") == (new.state != "DISABLED")
  }
}

rule "lambda-code-hash" {
  data  = "aws_lambda_{function,layer_version}"
  stage = "cleanup"
  why   = "In a look-up, `source_code_hash` is deprecated. `code_sha256` has the same value."

  redirect "source_code_hash" {
    to = new.code_sha256
  }
}

rule "redshift-aqua" {
  resource = "aws_redshift_cluster"
  stage    = "cleanup"
  why      = "Redshift now decides by itself when to use AQUA."
  differs  = "aqua_configuration_status"

  remove {
    arguments = "aqua_configuration_status"
    reason    = "AWS ignores it"
  }
}

rule "kendra-template" {
  resource = "aws_kendra_data_source"
  stage    = "cleanup"
  why      = "Kendra's first connectors for S3 and web sites are deprecated."

  gone {
    paths  = "configuration.{s3,web_crawler}_configuration"
    remedy = "Describe the source in `template_configuration`, with the `type` `TEMPLATE`. That makes a new data source, which must be synced."
  }
}

rule "composite-ids-5" {
  resource = "aws_{api_gateway_account,appconfig_environment,route53_cidr_location}"
  stage    = "cleanup"
  why      = "`id` is deprecated. It was a constant, or made of other arguments."

  gone {
    paths  = "id"
    remedy = "Read the arguments that it is made of, such as `environment_id` or `name`. To wait for the resource, use `depends_on`."
  }
}

rule "lifecycle-configuration-id" {
  resource = "aws_s3_bucket_lifecycle_configuration"
  stage    = "cleanup"
  why      = "`id` is deprecated. It was the bucket's name, followed by its expected owner if that was set."

  gone {
    paths  = "id"
    remedy = "Read `bucket`."
  }
}

rule "bucket-object-lookup" {
  data  = "aws_s3_bucket_object"
  stage = "cleanup"
  why   = "`aws_s3_bucket_object` is deprecated. `aws_s3_object` reads the same."

  become "aws_s3_object" {}
}

rule "bucket-objects-lookup" {
  data  = "aws_s3_bucket_objects"
  stage = "cleanup"
  why   = "`aws_s3_bucket_objects` is deprecated. `aws_s3_objects` lists the same."

  become "aws_s3_objects" {}
}

rule "bucket-object" {
  resource = "aws_s3_bucket_object"
  stage    = "cleanup"
  why      = "`aws_s3_bucket_object` is deprecated in favour of `aws_s3_object`. The provider cannot move one to the other, and an import uploads the object again."

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Where a new version of the object does no harm, change the type, and add a `removed` block with `destroy = false` for the old address. Without that block, the object is deleted."
  }
}

rule "lifecycle-rule-prefix" {
  resource = "aws_s3_bucket_lifecycle_configuration"
  stage    = "cleanup"
  why      = "A lifecycle rule's `prefix` is deprecated outside `filter`."
  steps    = "The plan updates each lifecycle configuration in place. Its rules apply to the same objects."

  rewrite "rule" {
    takes     = "prefix"
    otherwise = "Keep the prefix only in `filter`."

    write {
      filter {
        prefix = old.prefix
      }
    }
  }

  keeps "rule" {
    equal = coalesce(old.filter.prefix, old.prefix) == new.filter.prefix
  }
}

rule "replication-rule-prefix" {
  resource = "aws_s3_bucket_replication_configuration"
  stage    = "cleanup"
  why      = "A replication rule's `prefix` is deprecated outside `filter`. Rules with a filter do not replicate deletions unless they say so."

  gone {
    paths  = "rule.prefix"
    remedy = "In all rules at once, move it into `filter`, give the rule a `priority`, and enable `delete_marker_replication`."
  }
}
