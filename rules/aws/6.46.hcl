# What the minor releases of version 6 took away or deprecated. Checked with builds of 5.100.0 and 6.46.0, so each
# change is known only to lie between the two.
provider = "hashicorp/aws"
since    = "6.46.0"
guide    = "https://github.com/hashicorp/terraform-provider-aws/blob/main/CHANGELOG.md"

rule "lookout-endpoint" {
  provider_block = true
  why            = "The provider no longer takes an endpoint for Lookout for Metrics."

  remove {
    arguments = "endpoints.lookoutmetrics"
    reason    = "the provider does not call that service"
  }
}

rule "lists-to-sets-6" {
  resource = ["aws_guardduty_detector_feature", "aws_lakeformation_data_cells_filter"]
  why      = "Some lists whose order AWS does not keep are now sets, which have no index."

  change_type {
    paths = ["additional_configuration", "table_data.column_wildcard.excluded_column_names"]
    to    = "set"
  }
}

rule "connect-peer-asn" {
  resource = "aws_networkmanager_connect_peer"
  why      = "`peer_asn` is now a string."

  change_type {
    paths = "{bgp_options,configuration.bgp_configurations}.peer_asn"
    to    = "string"
  }
}

rule "opt-in-tag-values" {
  resource = "aws_lakeformation_opt_in"
  why      = "A tag's `value` gave way to the set `values`."

  rename "resource_data.lf_tag.value" {
    to    = "values"
    value = [old]
  }

  keeps "resource_data.lf_tag" {
    equal = toset(old.value) == toset(new.values)
  }
}

rule "assignment-target-type" {
  resource = "aws_ssoadmin_account_assignment"
  why      = "`target_type` is now required. `AWS_ACCOUNT` is the only one that there is."
  differs  = "target_type"

  fill "target_type" {
    value = "AWS_ACCOUNT"
  }
}

rule "knowledge-base-fields" {
  resource = "aws_bedrockagent_knowledge_base"
  why      = "A field mapping must now name all of its fields."

  advise {
    unset = [
      "storage_configuration.{opensearch_serverless,pinecone}_configuration.field_mapping.{metadata,text}_field",
      "storage_configuration.opensearch_serverless_configuration.field_mapping.vector_field",
    ]
    remedy = "Set it to the field that `aws bedrock-agent get-knowledge-base` shows."
  }
}

rule "macie-export-destination" {
  resource = "aws_macie2_classification_export_configuration"
  why      = "`s3_destination` is now required."

  advise {
    unset  = "s3_destination"
    remedy = "Name the bucket and its key, or delete the resource if nothing is to be exported."
  }
}

rule "index-key-schema" {
  resource = "aws_dynamodb_table"
  stage    = "cleanup"
  why      = "In a global index, `hash_key` and `range_key` are deprecated in favour of `key_schema` blocks."
  risk     = "The plan should not touch the table. If it lists an index, do not apply it: the index would be built anew."

  rewrite "global_secondary_index" {
    takes = ["hash_key", "range_key"]

    write {
      key_schema {
        attribute_name = old.hash_key
        key_type       = "HASH"
      }

      key_schema {
        _when          = old.range_key != null && old.range_key != ""
        attribute_name = old.range_key
        key_type       = "RANGE"
      }
    }
  }

  keeps "global_secondary_index" {
    when = length(old.hash_key) > 0

    equal = [
      concat(old.hash_key, old.range_key) == new.key_schema.attribute_name,
      (length(old.range_key) > 0 ? ["HASH", "RANGE"] : ["HASH"]) == new.key_schema.key_type,
    ]
  }
}

rule "instance-network-interface" {
  resource = "aws_{instance,spot_instance_request}"
  stage    = "cleanup"
  why      = "The `network_interface` block is deprecated. Without it, the instance's `source_dest_check` overrules that of its interface."

  gone {
    paths  = "network_interface"
    remedy = "On an `aws_instance`, use `primary_network_interface` for index 0, and set `source_dest_check` as that interface has it. Import an `aws_network_interface_attachment` for each other one."
  }
}

rule "expected-bucket-owner" {
  resource = [
    "aws_s3_bucket_{accelerate,cors,lifecycle,metadata,object_lock,request_payment,server_side_encryption,website}_configuration",
    "aws_s3_bucket_{abac,acl,logging,versioning}",
  ]
  stage = "cleanup"
  why   = "`expected_bucket_owner` is deprecated, and nothing takes its place."

  gone {
    paths  = "expected_bucket_owner"
    remedy = "Deleting it replaces the resource, which takes the setting off the bucket for a moment. To avoid that, import the resource anew by the name of the bucket. An `s3:ResourceAccount` condition on Terraform's role does the same check."
  }
}

rule "grant-display-name" {
  resource = "aws_s3_bucket_{acl,logging}"
  stage    = "cleanup"
  why      = "S3 no longer reports display names."

  gone {
    paths  = ["access_control_policy.{owner,grant.grantee}.display_name", "target_grant.grantee.display_name"]
    remedy = "Delete it. `id` names the account."
  }
}

rule "discovery-failure-threshold" {
  resource = "aws_service_discovery_service"
  stage    = "cleanup"
  why      = "`failure_threshold` is deprecated, since AWS always uses 1."

  gone {
    paths  = "health_check_custom_config.failure_threshold"
    remedy = "Delete it only if the plan keeps the service, or add `health_check_custom_config` to `ignore_changes`. A replacement drops the registered instances."
  }
}

rule "account-state" {
  resource = "aws_organizations_account"
  stage    = "cleanup"
  why      = "`status` is deprecated in favour of `state`, which has more values."

  gone {
    paths  = "status"
    remedy = "Read `state`. A closed account is `CLOSED` there, where it was `SUSPENDED`."
  }
}

rule "access-entry-tags" {
  data  = "aws_eks_access_entry"
  stage = "cleanup"
  why   = "`tags_all` is deprecated in this look-up."

  gone {
    paths  = "tags_all"
    remedy = "Read `tags`."
  }
}

rule "user-pool-tags" {
  data  = "aws_cognito_user_pool"
  stage = "cleanup"
  why   = "`user_pool_tags` is deprecated. `tags` has the same value."

  redirect "user_pool_tags" {
    to = new.tags
  }
}

rule "pinpoint-engagement" {
  resource = "aws_pinpoint_app"
  stage    = "cleanup"
  why      = "AWS ends Pinpoint's campaigns on 30 October 2026."

  gone {
    paths  = ["campaign_hook", "limits", "quiet_time"]
    remedy = "Delete it once the app runs no campaigns."
  }
}

rule "pinpoint-email" {
  resource = "aws_pinpoint_{email_channel,email_template,event_stream}"
  stage    = "cleanup"
  why      = "AWS ends Pinpoint's email and event streams on 30 October 2026."

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Send email through SES (`aws_sesv2_*`), and the events of text messages through `aws_pinpointsmsvoicev2_event_destination`."
  }
}

rule "store-key-id" {
  resource = "aws_cloudfrontkeyvaluestore_key"
  stage    = "cleanup"
  why      = "`id` is deprecated."

  gone {
    paths  = "id"
    remedy = "Read `key_value_store_arn` and `key`, which it is made of."
  }
}

rule "id-is-region" {
  resource = [
    "aws_{auditmanager_account_registration,bedrock_model_invocation_logging_configuration}",
    "aws_devopsguru_{event_sources_config,service_integration}",
  ]
  stage = "cleanup"
  why   = "`id` is deprecated. `region` has the same value."

  redirect "id" {
    to = new.region
  }
}

rule "id-is-arn" {
  resource = [
    "aws_{api_gateway_domain_name_access_association,batch_job_queue,bcmdataexports_export,codeconnections_connection,codeconnections_host}",
    "aws_{rds_integration,resourceexplorer2_index,resourceexplorer2_view,securitylake_data_lake,ssoadmin_application}",
  ]
  stage = "cleanup"
  why   = "`id` and `application_arn` are deprecated. `arn` has the same value."

  redirect "{id,application_arn}" {
    to = new.arn
  }
}

rule "custom-model-id" {
  resource = "aws_bedrock_custom_model"
  stage    = "cleanup"
  why      = "`id` is deprecated. `job_arn` has the same value."

  redirect "id" {
    to = new.job_arn
  }
}

rule "model-throughput-id" {
  resource = "aws_bedrock_provisioned_model_throughput"
  stage    = "cleanup"
  why      = "`id` is deprecated. `provisioned_model_arn` has the same value."

  redirect "id" {
    to = new.provisioned_model_arn
  }
}

rule "redshift-logging-id" {
  resource = "aws_redshift_logging"
  stage    = "cleanup"
  why      = "`id` is deprecated. `cluster_identifier` has the same value."

  redirect "id" {
    to = new.cluster_identifier
  }
}

rule "shield-response-id" {
  resource = "aws_shield_application_layer_automatic_response"
  stage    = "cleanup"
  why      = "`id` is deprecated. `resource_arn` has the same value."

  redirect "id" {
    to = new.resource_arn
  }
}

rule "assignment-configuration-id" {
  resource = "aws_ssoadmin_application_assignment_configuration"
  stage    = "cleanup"
  why      = "`id` is deprecated. `application_arn` has the same value."

  redirect "id" {
    to = new.application_arn
  }
}

rule "directory-bucket-id" {
  resource = "aws_s3_directory_bucket"
  stage    = "cleanup"
  why      = "`id` is deprecated. `bucket` has the same value."

  redirect "id" {
    to = new.bucket
  }
}
