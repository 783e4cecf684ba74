# Written from the version 3 guide and changelog, and checked with builds of 2.70.0 and 3.74.1.
# This file has what version 3 refuses. What stays valid with another meaning is in 3.0-behaviour.hcl.
provider  = "hashicorp/aws"
since     = "3.0.0"
terraform = "0.12.0"
guide     = "https://registry.terraform.io/providers/hashicorp/aws/latest/docs/guides/version-3-upgrade"

steps = [
  "Check which identity your runners get. The provider now always reads `~/.aws/config`, and prefers it and a container's credentials to those of the EC2 instance.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
]

rule "endpoints-3" {
  provider_block = true
  why            = "Two endpoints have the names of their services."

  rename "endpoints.kinesis_analytics" {
    to = "kinesisanalytics"
  }

  rename "endpoints.r53" {
    to = "route53"
  }
}

rule "excluded-zones" {
  data = "aws_availability_zones"
  why  = "The arguments that leave zones out have other names."

  rename "blacklisted_names" {
    to = "exclude_names"
  }

  rename "blacklisted_zone_ids" {
    to = "exclude_zone_ids"
  }
}

rule "invocation-result" {
  data = "aws_lambda_invocation"
  why  = "`result_map` stood in for `jsondecode`, which Terraform 0.11 lacked."

  redirect "result_map" {
    to = jsondecode(new.result)
  }
}

# Version 6 takes `region` again, with the same meaning.
rule "bucket-region" {
  resource = "aws_s3_bucket"
  until    = "6.0.0"
  why      = "A bucket is now always in its provider's region."
  effect   = "none"
  differs  = "region"

  remove {
    arguments      = "region"
    stays_readable = true
    reason         = "the provider's region takes its place"
    risk           = "If the two differ, give the bucket a `provider` in its region."
  }
}

rule "bucket-metric-filter" {
  resource = "aws_s3_bucket_metric"
  why      = "A `filter` may no longer be empty."
  effect   = "none"

  advise {
    unset       = "filter.prefix"
    when        = old.filter.tags == null
    stays_valid = true
    remedy      = "Delete a `filter` that has nothing in it. The metric then covers the whole bucket, as before."
  }
}

rule "listener-conditions" {
  resource = "aws_{lb,alb}_listener_rule"
  why      = "Each kind of condition now has its own block."
  effect   = "none"

  rewrite "condition" {
    takes = ["field", "values"]

    write {
      host_header {
        _when  = old.field == "host-header"
        values = old.values
      }

      path_pattern {
        _when  = old.field == "path-pattern"
        values = old.values
      }
    }
  }

  # Later releases take `regex_values` instead.
  advise {
    unset       = "condition.{host_header,path_pattern}.values"
    stays_valid = true
    outcome     = "manual"
    remedy      = "List the host names or paths in `values`."
  }

  keeps "condition" {
    equal = [
      toset(old.field == "host-header" ? old.values : old.host_header.values) == toset(new.host_header.values),
      toset(old.field == "path-pattern" ? old.values : old.path_pattern.values) == toset(new.path_pattern.values),
    ]
  }
}

rule "profile-role" {
  resource = "aws_iam_instance_profile"
  why      = "An instance profile has only ever taken one role."

  rewrite {
    takes = "roles"

    write {
      role = old.roles[0]
    }
  }

  redirect "roles" {
    to = [new.role]
  }

  keeps {
    equal = coalesce(old.roles, old.role) == new.role
  }
}

rule "smtp-password" {
  resource = "aws_iam_access_key"
  effect   = "none"
  why      = "SES no longer accepts the old kind of SMTP password."
  risk     = "That is another password, for the provider's region. An old key lacks it until it is replaced."

  redirect "ses_smtp_password" {
    to = new.ses_smtp_password_v4
  }
}

# Here the code has left 0.11, so a zone that may be public can get a `dynamic` block.
rule "zone-vpc-block" {
  resource = "aws_route53_zone"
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

rule "step-scaling-block" {
  resource = "aws_appautoscaling_policy"
  why      = "The settings of a step policy are now in a block."

  rewrite {
    takes = ["adjustment_type", "cooldown", "metric_aggregation_type", "min_adjustment_magnitude", "step_adjustment"]

    write {
      step_scaling_policy_configuration {
        _copy = ["adjustment_type", "cooldown", "metric_aggregation_type", "min_adjustment_magnitude", "step_adjustment"]
      }
    }
  }

  keeps {
    equal = [
      old.adjustment_type == new.step_scaling_policy_configuration.adjustment_type,
      old.cooldown == new.step_scaling_policy_configuration.cooldown,
      old.metric_aggregation_type == new.step_scaling_policy_configuration.metric_aggregation_type,
      old.min_adjustment_magnitude == new.step_scaling_policy_configuration.min_adjustment_magnitude,
      toset(old.step_adjustment) == toset(new.step_scaling_policy_configuration.step_adjustment),
    ]
  }
}

rule "request-parameter-map" {
  resource = "aws_api_gateway_{integration,method}"
  why      = "Request parameters are now a map."

  rewrite {
    takes = "request_parameters_in_json"

    write {
      request_parameters = jsondecode(old.request_parameters_in_json)
    }
  }

  keeps {
    equal = jsondecode(old.request_parameters_in_json) == new.request_parameters
  }
}

rule "response-parameter-map" {
  resource = "aws_api_gateway_{integration,method}_response"
  why      = "Response parameters are now a map."

  rewrite {
    takes = "response_parameters_in_json"

    write {
      response_parameters = jsondecode(old.response_parameters_in_json)
    }
  }

  keeps {
    equal = jsondecode(old.response_parameters_in_json) == new.response_parameters
  }
}

rule "mesh-node" {
  resource = "aws_appmesh_virtual_node"
  why      = "App Mesh now reaches back ends through virtual services."

  rename "spec.service_discovery.dns.service_name" {
    to = "hostname"
  }

  gone {
    paths  = "spec.backends"
    remedy = "Write a `backend` block for each, whose `virtual_service` names an `aws_appmesh_virtual_service`."
  }
}

rule "mesh-router" {
  resource = "aws_appmesh_virtual_router"
  why      = "A router no longer lists its services."

  gone {
    paths  = "spec.service_names"
    remedy = "Write an `aws_appmesh_virtual_service` for each name, with this router as its provider."
  }
}

rule "trusted-signers" {
  resource = "aws_cloudfront_distribution"
  why      = "`active_trusted_signers`, a flat map, is now the list `trusted_signers`."

  gone {
    paths  = "active_trusted_signers"
    remedy = "Read `trusted_signers[0].enabled` or `trusted_signers[0].items`."
  }
}

rule "temporary-passwords" {
  resource = "aws_cognito_user_pool"
  why      = "How long a temporary password lasts is now part of the password policy."

  gone {
    paths  = "admin_create_user_config.unused_account_validity_days"
    remedy = "Set `password_policy.temporary_password_validity_days` instead. A new `password_policy` must repeat the pool's other password rules, or it switches them off."
  }
}

rule "gateway-proposal" {
  resource = "aws_dx_gateway_association_proposal"
  why      = "`associated_gateway_id` takes virtual private gateways as well as transit gateways."
  effect   = "none"
  risk     = "The plan should not replace the proposal, or the gateway's owner has to accept it again."

  rename "vpn_gateway_id" {
    to = "associated_gateway_id"
  }
}

rule "emr-groups" {
  resource = "aws_emr_cluster"
  why      = "The master and core nodes now have a block each."

  gone {
    paths  = "master_instance_type"
    remedy = "Set `master_instance_group.instance_type`, and check that the plan keeps the cluster."
  }

  gone {
    paths  = "core_instance_{count,type}"
    remedy = "Set it in `core_instance_group`, and check that the plan keeps the cluster. The old count included the master node, and the new one does not."
  }

  gone {
    paths  = "instance_group"
    remedy = "Use `master_instance_group` and `core_instance_group`. Import each task group as an `aws_emr_instance_group`."
  }
}

rule "glue-capacity" {
  resource = "aws_glue_job"
  why      = "`max_capacity` takes the place of `allocated_capacity`, in the same unit."

  rename "allocated_capacity" {
    to = "max_capacity"
  }
}

rule "window-task" {
  resource = "aws_ssm_maintenance_window_task"
  why      = "A task's parameters and logging are now set for each kind of task."
  effect   = "none"
  risk     = "The plan updates the task, since the API keeps the two forms apart."

  rewrite {
    takes     = ["logging_info", "task_parameters"]
    drops     = "logging_info.s3_region"
    reason    = "the API finds the bucket's region itself"
    only_if   = old.task_type == "RUN_COMMAND"
    otherwise = "Move them into the block of `task_invocation_parameters` for this `task_type`."

    write {
      task_invocation_parameters {
        run_command_parameters {
          output_s3_bucket     = old.logging_info.s3_bucket_name
          output_s3_key_prefix = old.logging_info.s3_bucket_prefix

          parameter {
            _each = old.task_parameters
            _copy = ["name", "values"]
          }
        }
      }
    }
  }

  keeps {
    equal = [
      old.logging_info.s3_bucket_name == new.task_invocation_parameters.run_command_parameters.output_s3_bucket,
      (
        old.logging_info.s3_bucket_prefix ==
        new.task_invocation_parameters.run_command_parameters.output_s3_key_prefix
      ),
      toset(old.task_parameters) == toset(new.task_invocation_parameters.run_command_parameters.parameter),
    ]
  }
}
