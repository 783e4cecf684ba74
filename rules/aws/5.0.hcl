# Checked with builds of 4.67.0 and 5.100.0.
provider = "hashicorp/aws"
since    = "5.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/aws/latest/docs/guides/version-5-upgrade"

steps = [
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
  {
    text    = "`aws_iam_policy_document` no longer writes an empty `Sid`. Policies stay as they are, but whatever stores or hashes that text changes once."
    if_used = "data.aws_iam_policy_document"
  },
]

rule "provider-arguments-5" {
  provider_block = true
  why            = "The provider's settings for path-style S3, the credentials file and a role's session length have new names and forms."

  rename "s3_force_path_style" {
    to = "s3_use_path_style"
  }

  rename "shared_credentials_file" {
    to    = "shared_credentials_files"
    value = [old]
  }

  rewrite "assume_role" {
    takes = "duration_seconds"

    write {
      duration = "${old.duration_seconds}s"
    }
  }

  remove {
    arguments = "skip_get_ec2_platforms"
    reason    = "the provider no longer asks for EC2 platforms"
  }

  keeps {
    equal = concat(old.shared_credentials_file, old.shared_credentials_files) == new.shared_credentials_files
  }

  keeps "assume_role" {
    equal = (old.duration_seconds == null ? old.duration : "${old.duration_seconds}s") == new.duration
  }
}

# `[old.x, null]` gives `[x]` without a guard against null, which `compact` makes needless.
rule "policy-document-sources" {
  data = "aws_iam_policy_document"
  why  = "`source_json` and `override_json` must now be empty. Lists of documents take their place, and merge in the same order."

  rewrite {
    takes = ["source_json", "source_policy_documents"]

    write {
      source_policy_documents = old.source_policy_documents == null ? compact([old.source_json, null]) : concat(compact([old.source_json, null]), old.source_policy_documents)
    }
  }

  rewrite {
    takes = ["override_json", "override_policy_documents"]

    write {
      override_policy_documents = old.override_policy_documents == null ? compact([old.override_json, null]) : concat(old.override_policy_documents, compact([old.override_json, null]))
    }
  }

  keeps {
    equal = [
      concat(old.source_json, old.source_policy_documents) == new.source_policy_documents,
      concat(old.override_policy_documents, old.override_json) == new.override_policy_documents,
    ]
  }
}

rule "secret-rotation" {
  resource = "aws_secretsmanager_secret"
  why      = "A secret's rotation is now a resource of its own."
  effect   = "none"
  risk     = "The new resource has `rotate_immediately`, which is true by default: creating it, or changing its schedule, rotates the secret at once. Where the function's ARN is empty or null, delete the resource."

  extract {
    takes     = ["rotation_lambda_arn", "rotation_rules"]
    only_if   = old.rotation_rules && written(old.rotation_lambda_arn) && !shows(old.rotation_lambda_arn, "")
    otherwise = "Where the secret is rotated, move both settings to an `aws_secretsmanager_secret_rotation`, and import that by the secret's ARN. Elsewhere delete them."

    resource "aws_secretsmanager_secret_rotation" {
      _import  = self.id
      _outputs = ["rotation_enabled", "rotation_lambda_arn", "rotation_rules"]

      secret_id = self.id
      _copy     = ["rotation_lambda_arn", "rotation_rules"]
    }
  }

  keeps {
    equal = [
      old.rotation_lambda_arn == new.aws_secretsmanager_secret_rotation.rotation_lambda_arn,
      old.rotation_rules == new.aws_secretsmanager_secret_rotation.rotation_rules,
    ]
  }
}

rule "secret-rotation-lookup" {
  data = "aws_secretsmanager_secret"
  why  = "Looking a secret up no longer tells how it is rotated."

  gone {
    paths  = ["rotation_enabled", "rotation_lambda_arn", "rotation_rules"]
    remedy = "Read it from the data source `aws_secretsmanager_secret_rotation`, whose `secret_id` is this secret's `id`."
  }
}

rule "budget-cost-filters" {
  resource = "aws_budgets_budget"
  why      = "The map `cost_filters` gave way to one `cost_filter` block for each entry."

  rewrite {
    takes = "cost_filters"

    write {
      cost_filter {
        _over_map = old.cost_filters
        name      = key
        values    = [item]
      }
    }
  }

  keeps {
    equal = old.cost_filters == { for filter in new.cost_filter : filter.name => filter.values }
  }
}

rule "anomaly-threshold" {
  resource = "aws_ce_anomaly_subscription"
  why      = "`threshold` was short for an expression on an anomaly's absolute cost, which must now be written out."

  rewrite {
    takes = "threshold"

    write {
      threshold_expression {
        _when = old.threshold != null

        dimension {
          key           = "ANOMALY_TOTAL_IMPACT_ABSOLUTE"
          match_options = ["GREATER_THAN_OR_EQUAL"]
          values        = [tostring(old.threshold)]
        }
      }
    }
  }

  keeps {
    when = old.threshold != null

    equal = (
      {
        key           = "ANOMALY_TOTAL_IMPACT_ABSOLUTE"
        match_options = ["GREATER_THAN_OR_EQUAL"]
        values        = [old.threshold]
      } ==
      new.threshold_expression.dimension
    )
  }
}

rule "codebuild-source-auth" {
  resource = "aws_codebuild_project"
  why      = "Version 5 dropped a source's `auth` block. Late releases have it again, but only to name a credential in `resource`."
  effect   = "none"
  differs  = "{source,secondary_sources}.auth"

  remove {
    arguments = "{source,secondary_sources}.auth"
    only_if   = old.auth.resource == null
    reason    = "it named no credential, so CodeBuild uses the account's"
    risk      = "The account needs a credential for this source, such as an `aws_codebuild_source_credential`."
  }
}

rule "macie-classic" {
  resource = "aws_macie_{member_account,s3_bucket}_association"
  why      = "AWS has shut Macie Classic down."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Delete the block, and run `terraform state rm` on it. Today's Macie has `aws_macie2_member` and `aws_macie2_classification_job`."
  }
}

rule "certificate-authority-status" {
  resource = "aws_acmpca_certificate_authority"
  why      = "A certificate authority no longer reports its `status`."

  gone {
    paths  = "status"
    remedy = "Read `enabled`, or `status` of the data source `aws_acmpca_certificate_authority`."
  }
}

rule "connect-hours-arn" {
  resource = "aws_connect_hours_of_operation"
  data     = "aws_connect_hours_of_operation"
  why      = "`hours_of_operation_arn` repeated `arn`."

  redirect "hours_of_operation_arn" {
    to = new.arn
  }
}

rule "connect-queue-outputs" {
  resource = "aws_connect_queue"
  why      = "`quick_connect_ids_associated` repeated `quick_connect_ids`."

  redirect "quick_connect_ids_associated" {
    to = new.quick_connect_ids
  }
}

rule "connect-profile-outputs" {
  resource = "aws_connect_routing_profile"
  why      = "`queue_configs_associated` repeated `queue_configs`."

  redirect "queue_configs_associated" {
    to = new.queue_configs
  }
}

rule "multiplex-statmux" {
  resource = "aws_medialive_multiplex_program"
  why      = "The misspelt `statemux_settings` is gone."

  rename "multiplex_program_settings.video_settings.statemux_settings" {
    to = "statmux_settings"
  }
}

rule "product-artifact-replaces" {
  resource = "aws_servicecatalog_product"
  why      = "A change to `provisioning_artifact_parameters` used to do nothing. It now replaces the product."
  effect   = "replaces"

  advise {
    set            = "provisioning_artifact_parameters"
    unless_ignored = "provisioning_artifact_parameters"
    stays_valid    = true
    remedy         = "Publish new versions with `aws_servicecatalog_provisioning_artifact`, and leave this block as it is."
  }
}

rule "compression-size-type" {
  resource = "aws_api_gateway_rest_api"
  data     = "aws_api_gateway_rest_api"
  why      = "`minimum_compression_size` is now a string."
  differs  = "minimum_compression_size"

  change_type {
    paths = "minimum_compression_size"
    to    = "string"
  }
}

rule "defaults-left-to-aws" {
  resource = ["aws_launch_template", "aws_s3_{object,object_copy}"]
  why      = "An object's `acl` and two of a launch template's `metadata_options` have no default any more. What is deployed stays, and AWS chooses for what is new."
  differs  = ["acl", "metadata_options.{http_protocol_ipv6,instance_metadata_tags}"]
}
