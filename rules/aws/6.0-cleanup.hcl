# Checked with builds of 5.100.0 and 6.46.0.
provider = "hashicorp/aws"
since    = "6.0.0"

rule "region-name" {
  data  = "aws_region"
  stage = "cleanup"
  why   = "`name` is deprecated. `region` has the same value."

  rename "name" {
    to = "region"
  }
}

rule "cache-engine-case" {
  resource = "aws_elasticache_{replication_group,user,user_group}"
  stage    = "cleanup"
  why      = "An `engine` in capitals is deprecated. The provider ignores the case of what is deployed."

  rewrite {
    takes = "engine"
    when  = shows(old.engine, "REDIS", "VALKEY")

    write {
      engine = lower(old.engine)
    }
  }

  keeps {
    equal = lower(old.engine) == lower(new.engine)
  }
}

rule "endpoint-service-region" {
  data  = "aws_vpc_endpoint_service"
  stage = "cleanup"
  why   = "`region` is deprecated. `service_region` has the same value."

  redirect "region" {
    to = new.service_region
  }
}

rule "peering-requester-region" {
  data  = "aws_vpc_peering_connection"
  stage = "cleanup"
  why   = "`region` is deprecated. `requester_region` has the same value."

  redirect "region" {
    to = new.requester_region
  }
}

rule "stack-instance-region" {
  resource = "aws_cloudformation_stack_set_instance"
  stage    = "cleanup"
  why      = "`region` is deprecated in favour of `stack_set_instance_region`."
  risk     = "Another region replaces the stack. Check that a plan with refresh keeps it."
  differs  = ["region", "stack_set_instance_region"]

  rename "region" {
    to = "stack_set_instance_region"
  }
}

rule "aggregate-authorization-region" {
  resource = "aws_config_aggregate_authorization"
  stage    = "cleanup"
  why      = "`region` is deprecated in favour of `authorized_aws_region`, but changing to it replaces the authorization."

  gone {
    paths  = "region"
    remedy = "Rename it to `authorized_aws_region` when the aggregator can do without this account for a moment."
  }
}

rule "quota-template-region" {
  resource = "aws_servicequotas_template"
  data     = "aws_servicequotas_templates"
  stage    = "cleanup"
  why      = "`region` is deprecated in favour of `aws_region`."
  risk     = "Another region replaces the template. Check that a plan with refresh keeps it."
  differs  = ["region", "aws_region"]

  rename "region" {
    to = "aws_region"
  }
}

rule "incident-regions" {
  resource = "aws_ssmincidents_replication_set"
  data     = "aws_ssmincidents_replication_set"
  stage    = "cleanup"
  why      = "The `region` blocks are deprecated in favour of `regions`."

  gone {
    paths  = "region"
    remedy = "Rename it to `regions`, and check that the plan takes no region away, which would delete the incident data there."
  }
}

rule "guardduty-features" {
  resource = "aws_guardduty_{detector,organization_configuration}"
  stage    = "cleanup"
  why      = "`datasources` is deprecated. Each protection is now a feature, with a resource of its own."

  gone {
    paths  = "datasources"
    remedy = "Write an `aws_guardduty_detector_feature` or `aws_guardduty_organization_configuration_feature` for each: `S3_DATA_EVENTS`, `EKS_AUDIT_LOGS` and `EBS_MALWARE_PROTECTION`."
  }
}

rule "cloudtrail-service-account" {
  data  = "aws_cloudtrail_service_account"
  stage = "cleanup"
  why   = "CloudTrail now writes its logs as a service principal, not from an account for each region."

  advise {
    declared = true
    outcome  = "note"
    remedy   = "In the bucket's policy, name the `Service` principal `cloudtrail.amazonaws.com`, and delete the look-up."
  }
}

rule "ended-services-6" {
  resource = [
    "aws_elastictranscoder_{pipeline,preset}",
    "aws_evidently_{feature,launch,project,segment}",
    "aws_{kinesis_analytics_application,media_store_container,media_store_container_policy}",
  ]
  stage = "cleanup"
  why   = "AWS is shutting Elastic Transcoder, Evidently, Kinesis Data Analytics for SQL and MediaStore down."

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Move Elastic Transcoder to MediaConvert, Evidently to AppConfig, Kinesis Data Analytics to `aws_kinesisanalyticsv2_application`, and MediaStore to S3."
  }
}

rule "hosted-connection-region" {
  resource = "aws_dx_hosted_connection"
  stage    = "cleanup"
  why      = "`region` is deprecated. `connection_region` has the same value."

  redirect "region" {
    to = new.connection_region
  }
}
