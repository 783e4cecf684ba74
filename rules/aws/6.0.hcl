# Checked with builds of 5.100.0 and 6.46.0.
provider = "hashicorp/aws"
since    = "6.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/aws/latest/docs/guides/version-6-upgrade"

steps = [
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
]

rule "unused-endpoints-6" {
  provider_block = true
  why            = "The provider no longer takes endpoints for services that it has no resources for."

  remove {
    arguments = "endpoints.{iotanalytics,iotevents,opsworks,sdb,simpledb,worklink}"
    reason    = "the provider does not call that service"
  }
}

rule "opsworks" {
  resource = [
    "aws_opsworks_{application,instance,permission,rds_db_instance,stack,user_profile}",
    "aws_opsworks_{custom,ecs_cluster,ganglia,haproxy,java_app,memcached,mysql,nodejs_app,php_app,rails_app,static_web}_layer",
  ]
  why    = "AWS has shut OpsWorks Stacks down."
  effect = "none"

  advise {
    declared = true
    remedy   = "Delete the block, and run `terraform state rm` on it. Instances that still run can be imported as `aws_instance`."
  }
}

rule "simpledb" {
  resource = "aws_simpledb_domain"
  why      = "The provider no longer supports SimpleDB."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Delete the block, and run `terraform state rm` on it. The domain stays, and `aws sdb` manages it."
  }
}

rule "worklink" {
  resource = "aws_worklink_{fleet,website_certificate_authority_association}"
  why      = "AWS has shut WorkLink down."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Delete the block, and run `terraform state rm` on it. The service's successor is WorkSpaces Secure Browser."
  }
}

rule "boolean-digits" {
  resource = [
    "aws_{accessanalyzer_archive_rule,alb_target_group,cloudtrail_event_data_store,elasticache_cluster}",
    "aws_{elasticache_replication_group,evidently_feature,imagebuilder_container_recipe,imagebuilder_image_recipe}",
    "aws_{launch_template,lb_target_group,mq_broker,spot_fleet_request}",
  ]
  why = "Booleans that may also be left empty no longer take 0 and 1."

  respell {
    paths = [
      "{at_rest_encryption_enabled,auto_minor_version_upgrade,ebs_optimized,preserve_client_ip,suspend,terminate_instances_on_delete}",
      "{block_device_mapping,block_device_mappings,instance_configuration.block_device_mapping}.ebs.{delete_on_termination,encrypted}",
      "network_interfaces.{associate_carrier_ip_address,associate_public_ip_address,delete_on_termination,primary_ipv6}",
      "{filter.exists,logs.audit,variations.value.bool_value}",
    ]
    renamed = { "0" = false, "1" = true }
  }
}

rule "deployment-stage" {
  resource = "aws_api_gateway_deployment"
  why      = "A deployment no longer makes a stage. The stage is a resource of its own, which also gives the URL and the execution ARN."
  effect   = "none"
  risk     = "The deployment needs `create_before_destroy`, since one that a stage uses cannot be deleted. Where the stage's name is empty or null, there is no stage to import."

  remove {
    arguments = "stage_name"
    values    = [""]
    reason    = "an empty name made no stage"
  }

  gone {
    paths  = "canary_settings"
    remedy = "Move the block to the `aws_api_gateway_stage`, and give it a `deployment_id`."
  }

  extract {
    takes     = "stage_name"
    only_if   = !shows(old.stage_name, "")
    otherwise = "Describe the stage in an `aws_api_gateway_stage`, import that as `API-ID/STAGE`, and read the stage's outputs from it."

    resource "aws_api_gateway_stage" {
      _import  = "${self.rest_api_id}/${old.stage_name}"
      _outputs = ["stage_name", "invoke_url", "execution_arn"]

      rest_api_id   = self.rest_api_id
      deployment_id = self.id
      stage_name    = old.stage_name
      description   = old.stage_description
      variables     = old.variables
    }
  }

  keeps {
    when = length(old.stage_name) > 0

    equal = [
      old.stage_name == new.aws_api_gateway_stage.stage_name,
      old.stage_description == new.aws_api_gateway_stage.description,
      old.variables == new.aws_api_gateway_stage.variables,
    ]
  }
}

rule "deployment-stage-description" {
  resource = "aws_api_gateway_deployment"
  why      = "`stage_description` is now the stage's `description`. Unlike that, it also forced a new deployment whenever it changed."
  effect   = "none"
  risk     = "A new description no longer deploys the API. `triggers` does that."

  rewrite {
    takes     = "stage_description"
    drops     = "stage_description"
    reason    = "it belongs to the stage"
    only_if   = old.stage_name == null && length(old.stage_description) >= 0 # Only a fixed text has a known length.
    otherwise = "If it serves to force new deployments, put its value in `triggers`, which deploys once more. Otherwise keep it only as the stage's `description`."

    write {}
  }
}

rule "gateway-account-reset" {
  resource = "aws_api_gateway_account"
  why      = "Destroying this resource now always takes the logging role off API Gateway, for the whole region."
  effect   = "none"

  remove {
    arguments = "reset_on_delete"
    values    = [true]
    reason    = "that is now what always happens"
    otherwise = "Delete it. To keep the settings when the resource goes, use a `removed` block with `destroy = false`."
  }

  advise {
    declared    = true
    when        = !coalesce(old.reset_on_delete, false)
    stays_valid = true
    remedy      = "If other stacks rely on the role, retire this resource only through a `removed` block with `destroy = false`."
  }
}

rule "key-value-store-id" {
  resource = "aws_cloudfront_key_value_store"
  why      = "`id` was the store's name, and is now the id that CloudFront gives it."
  effect   = "changes_in_place"

  redirect "id" {
    to          = new.name
    stays_valid = true
  }
}

rule "image-version-id" {
  resource = "aws_sagemaker_image_version"
  why      = "`id` was the image's name, and now has the version in it too."
  effect   = "changes_in_place"

  redirect "id" {
    to          = new.image_name
    stays_valid = true
  }
}

rule "user-in-group-id" {
  resource = "aws_cognito_user_in_group"
  why      = "`id` was random, and is now made of the pool, the group and the user."
  effect   = "changes_in_place"

  advise {
    read        = "id"
    stays_valid = true
    remedy      = "Expect one change in whatever stores it."
  }
}

rule "headers-policy-etag" {
  resource = "aws_cloudfront_response_headers_policy"
  why      = "`etag` is now only an output."
  differs  = "etag"

  remove {
    arguments      = "etag"
    stays_readable = true
    reason         = "CloudFront chooses it"
  }
}

rule "report-prefix" {
  resource = "aws_cur_report_definition"
  why      = "`s3_prefix` is now required. It was empty by default."

  fill "s3_prefix" {
    value = ""
  }
}

rule "guardduty-members" {
  resource = "aws_guardduty_organization_configuration"
  why      = "`auto_enable` gave way to `auto_enable_organization_members`. True meant new accounts only."

  rewrite {
    takes = "auto_enable"

    write {
      auto_enable_organization_members = old.auto_enable ? "NEW" : "NONE"
    }
  }

  redirect "auto_enable" {
    to = new.auto_enable_organization_members != "NONE"
  }

  keeps {
    equal = (old.auto_enable ? "NEW" : "NONE") == new.auto_enable_organization_members
  }
}

rule "waf-bot-learning" {
  resource = "aws_wafv2_web_acl"
  why      = "Bot Control's machine learning was on by default, and is now off."
  effect   = "changes_access"

  pin "rule.statement.managed_rule_group_statement.managed_rule_group_configs.aws_managed_rules_bot_control_rule_set.enable_machine_learning" {
    value = true
  }
}

rule "identity-store-filter" {
  data = "aws_identitystore_{group,user}"
  why  = "`filter` gave way to `alternate_identifier`."

  rewrite {
    takes     = "filter"
    only_if   = old.group_id == null && old.user_id == null
    otherwise = "Keep only the id, or only an `alternate_identifier` with the filter as its `unique_attribute`."

    write {
      alternate_identifier {
        _each = old.filter

        unique_attribute {
          _copy = ["attribute_path", "attribute_value"]
        }
      }
    }
  }

  keeps {
    equal = old.filter == new.alternate_identifier.unique_attribute
  }
}

rule "lookup-tags-all" {
  data = ["aws_quicksight_data_set", "aws_service_discovery_service"]
  why  = "These look-ups no longer have `tags_all`. `tags` has all of the tags."

  rename "tags_all" {
    to = "tags"
  }
}

rule "read-only-lookups-6" {
  data = [
    "aws_{auditmanager_control,auditmanager_framework,devopsguru_resource_collection,emr_supported_instance_types}",
    "aws_{redshift_data_shares,redshift_producer_data_shares,servicequotas_templates}",
    "aws_{ssoadmin_application,ssoadmin_application_assignments,ssoadmin_application_providers,synthetics_runtime_versions}",
  ]
  why = "These outputs could be written as blocks, which had no effect on what was found."

  remove {
    arguments = [
      "{application_assignments,application_providers,cloudformation,control_mapping_sources,control_sets,data_shares}",
      "{portal_options,runtime_versions,supported_instance_types,templates}",
    ]
    stays_readable = true
  }
}

rule "resource-collection-tags" {
  data = "aws_devopsguru_resource_collection"
  why  = "`tags` is now only an output."

  gone {
    paths          = "tags"
    stays_readable = true
    remedy         = "Delete the block. `type` alone selects the collection."
  }
}

rule "single-blocks-to-lists" {
  resource = [
    "aws_{bedrock_model_invocation_logging_configuration,opensearchserverless_security_config,paymentcryptography_key}",
    "aws_{rekognition_stream_processor,resiliencehub_resiliency_policy,verifiedpermissions_schema}",
  ]
  data = ["aws_lb_listener_rule", "aws_opensearchserverless_security_config"]
  why  = "Blocks that references saw as an object are now lists of one."

  change_type {
    paths = [
      "{definition,key_attributes,key_attributes.key_modes_of_use,regions_of_interest.bounding_box,saml_options}",
      "{logging_config,logging_config.s3_config,logging_config.cloudwatch_config,logging_config.cloudwatch_config.large_data_delivery_s3_config}",
      "{policy,policy.az,policy.hardware,policy.region,policy.software}",
      "action.{authenticate_cognito,authenticate_oidc,fixed_response,forward,forward.stickiness,redirect}",
      "condition.{host_header,http_header,http_request_method,path_pattern,query_string,source_ip}",
    ]
    to = "block_list"
  }
}

rule "sets-to-lists-6" {
  resource = "aws_auditmanager_assessment"
  why      = "An assessment's roles were a set, and are now a list."

  change_type {
    paths = "roles_all"
    to    = "list"
  }
}

rule "app-image-config" {
  resource = "aws_sagemaker_app_image_config"
  why      = "An image's configuration now needs the block of exactly one kind of app."
  effect   = "none"

  advise {
    declared = true
    when     = !(old.code_editor_app_image_config || old.jupyter_lab_image_config || old.kernel_gateway_image_config)
    remedy   = "Add `code_editor_app_image_config`, `jupyter_lab_image_config` or `kernel_gateway_image_config`."
  }
}

rule "macie-export-destination" {
  resource = "aws_macie2_classification_export_configuration"
  why      = "`s3_destination` is now required."
  effect   = "none"

  advise {
    unset  = "s3_destination"
    remedy = "Name the bucket and its key, or delete the resource if nothing is to be exported."
  }
}
