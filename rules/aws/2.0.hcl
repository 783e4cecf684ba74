# Written from the version 2 guide. No schema can be had for 1.60.0; 2.70.0 still lists the old names, and refuses them.
# The code may still be in Terraform 0.11 here, so what needs a template is in 3.0.hcl.
provider = "hashicorp/aws"
since    = "2.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/aws/latest/docs/guides/version-2-upgrade"

steps = [
  "Where the provider cannot look its account up, it now fails, unless it has `skip_requesting_account_id = true`.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
  {
    text    = "A new `aws_route53_record` no longer overwrites a record of the same name, unless it has `allow_overwrite = true`."
    if_used = "aws_route53_record"
  },
]

rule "current-region" {
  data = "aws_region"
  why  = "Without arguments, this is the provider's region."

  remove {
    arguments = "current"
    reason    = "the provider's region is the default"
  }
}

rule "role-lookup" {
  data = "aws_iam_role"
  why  = "The look-up now has the names of the resource."

  rename "role_name" {
    to = "name"
  }

  rename "role_id" {
    to = "unique_id"
  }

  rename "assume_role_policy_document" {
    to = "assume_role_policy"
  }
}

rule "image-owners-2" {
  data   = "aws_ami"
  until  = "4.67.0"
  why    = "A search for an image must name its owners, since anybody can publish one under any name."
  effect = "none"

  advise {
    unset  = "owners"
    remedy = "Set `owners` to the account that publishes the image, or to `self` or `amazon`. A filter does not count."
  }
}

rule "image-list-owners" {
  data   = "aws_ami_ids"
  why    = "A search for images must name their owners, since anybody can publish one under any name."
  effect = "none"

  advise {
    unset  = "owners"
    remedy = "Set `owners` to the account that publishes the images, or to `self` or `amazon`. A filter does not count."
  }
}

rule "kms-secret" {
  data   = "aws_kms_secret"
  why    = "Its outputs were named after the secrets, which Terraform 0.12 does not allow."
  effect = "none"

  advise {
    declared = true
    remedy   = "Change the type to `aws_kms_secrets`, and read each secret as `plaintext[\"NAME\"]`."
  }
}

rule "function-lookup-arn" {
  data   = "aws_lambda_function"
  why    = "`arn` no longer ends in a version or an alias."
  effect = "changes_in_place"

  advise {
    read        = ["arn", "qualified_arn"]
    stays_valid = true
    remedy      = "For the old value of `arn`, read `qualified_arn`, with `qualifier = \"$LATEST\"` if none is set."
  }
}

rule "function-concurrency" {
  resource = "aws_lambda_function"
  why      = "A reserved concurrency of 0 meant no limit. Now it stops the function from running."
  effect   = "changes_access"

  advise {
    set         = "reserved_concurrent_executions"
    matching    = "0"
    or_unknown  = true
    stays_valid = true
    remedy      = "Wherever the value is 0, make it -1."
  }
}

rule "layer-arns" {
  resource = "aws_lambda_layer_version"
  why      = "`arn` and `layer_arn` have swapped their values: `arn` now ends in the version."
  effect   = "changes_in_place"

  advise {
    read        = ["arn", "layer_arn"]
    stays_valid = true
    outcome     = "manual"
    remedy      = "Read the other one."
  }
}

rule "api-key-stages" {
  resource = "aws_api_gateway_api_key"
  why      = "API Gateway now ties keys to stages through usage plans."

  gone {
    paths  = "stage_key"
    remedy = "List the stage in an `aws_api_gateway_usage_plan`, and add the key with an `aws_api_gateway_usage_plan_key`."
  }
}

rule "api-request-parameters" {
  resource = "aws_api_gateway_{integration,method}"
  until    = "3.0.0"
  why      = "Request parameters are now a map."

  gone {
    paths  = "request_parameters_in_json"
    remedy = "Write the same keys and values as the map `request_parameters`."
  }
}

rule "api-response-parameters" {
  resource = "aws_api_gateway_{integration,method}_response"
  until    = "3.0.0"
  why      = "Response parameters are now a map."

  gone {
    paths  = "response_parameters_in_json"
    remedy = "Write the same keys and values as the map `response_parameters`."
  }
}

rule "step-scaling" {
  resource = "aws_appautoscaling_policy"
  until    = "3.0.0"
  why      = "The settings of a step policy are now in a block."

  gone {
    paths  = ["adjustment_type", "cooldown", "metric_aggregation_type", "min_adjustment_magnitude", "step_adjustment"]
    remedy = "Move it into the block `step_scaling_policy_configuration`."
  }
}

rule "adjustment-magnitude" {
  resource = "aws_autoscaling_policy"
  why      = "`min_adjustment_step` has the name that the API gives it."

  rename "min_adjustment_step" {
    to = "min_adjustment_magnitude"
  }
}

rule "batch-cluster-arn" {
  resource = "aws_batch_compute_environment"
  why      = "`ecc_cluster_arn` was misspelt."

  rename "ecc_cluster_arn" {
    to = "ecs_cluster_arn"
  }
}

rule "cache-behaviors" {
  resource = "aws_cloudfront_distribution"
  why      = "Cache behaviors now have the order of their blocks."
  effect   = "none"
  risk     = "CloudFront takes the first pattern that matches. If the plan changes the order, put the blocks in the deployed one."

  rename "cache_behavior" {
    to = "ordered_cache_behavior"
  }
}

rule "lag-connections" {
  resource = "aws_dx_lag"
  why      = "A link aggregation group no longer creates connections."

  gone {
    paths  = "number_of_connections"
    remedy = "Import each connection as an `aws_dx_connection`, add an `aws_dx_connection_association` for it, and delete the argument."
  }
}

rule "placement-strategy" {
  resource = "aws_ecs_service"
  why      = "Placement strategies now have the order of their blocks."
  effect   = "none"
  risk     = "If the plan changes the order or replaces the service, put the blocks in the deployed order."

  rename "placement_strategy" {
    to = "ordered_placement_strategy"
  }
}

# The guide says to rename it to `creation_token`, which would replace the file system.
rule "file-system-reference" {
  resource = "aws_efs_file_system"
  why      = "`reference_name` only began a generated `creation_token`."

  remove {
    arguments = "reference_name"
    reason    = "the state keeps the token that was made from it"
  }
}

rule "cache-zones" {
  resource = "aws_elasticache_cluster"
  why      = "The zones are now a list, with one entry for each node."
  effect   = "none"
  risk     = "The list must have as many entries as `num_cache_nodes`."

  rename "availability_zones" {
    to = "preferred_availability_zones"
  }
}

rule "primary-interface" {
  resource = ["aws_instance", "aws_spot_instance_request"]
  why      = "`network_interface_id` is now `primary_network_interface_id`."

  rename "network_interface_id" {
    to = "primary_network_interface_id"
  }
}

rule "acl-subnets" {
  resource = "aws_network_acl"
  why      = "A network ACL now takes a list of subnets."

  rename "subnet_id" {
    to    = "subnet_ids"
    value = [old]
  }

  keeps {
    equal = toset(concat(old.subnet_id, old.subnet_ids)) == toset(new.subnet_ids)
  }
}

rule "redshift-logging-2" {
  resource = "aws_redshift_cluster"
  why      = "The audit log's settings are now in a block."

  nest "logging" {
    argument "enable_logging" {
      to = "enable"
    }
    argument "bucket_name" {}
    argument "s3_key_prefix" {}
  }
}

rule "zone-vpc" {
  resource = "aws_route53_zone"
  until    = "3.0.0"
  why      = "A private zone now has a block for each VPC."
  effect   = "none"
  risk     = "VPCs that an `aws_route53_zone_association` adds are now removed again, unless the zone has `vpc` in `ignore_changes`."

  nest "vpc" {
    is_set = true

    argument "vpc_id" {
      drop = [""]
    }
    argument "vpc_region" {}
  }
}

rule "byte-match-tuples" {
  resource = "aws_wafregional_byte_match_set"
  why      = "The block has the name that it has in `aws_waf_byte_match_set`."

  rename "byte_match_tuple" {
    to = "byte_match_tuples"
  }
}
