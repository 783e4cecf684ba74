module = "terraform-aws-modules/vpc/aws"
name   = "terraform-aws-vpc"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-vpc/blob/master/docs/UPGRADE-3.0.md"

rule "endpoints" {
  why = <<-EOT
    VPC endpoints are now made by the submodule `vpc-endpoints`. A gateway endpoint there holds its route tables
    itself, so the separate associations leave the state, and stay as they are.
  EOT

  split_call "endpoints" {
    folder = "modules/vpc-endpoints"
    takes = [
      "enable_{s3,dynamodb,apigw,codedeploy}_endpoint",
      "enable_{codedeploy_commands_secure,ec2,ec2messages,ecr_api}_endpoint",
      "enable_{ecr_dkr,ecs,ecs_agent,ecs_telemetry}_endpoint",
      "enable_{efs,elasticloadbalancing,events,kms}_endpoint",
      "enable_{lambda,logs,monitoring,secretsmanager}_endpoint",
      "enable_{sns,sqs,ssm,ssmmessages}_endpoint",
      "enable_{sts}_endpoint",
      "{s3,dynamodb,apigw,codedeploy}_endpoint_{security_group_ids,subnet_ids,private_dns_enabled}",
      "{codedeploy_commands_secure,ec2,ec2messages,ecr_api}_endpoint_{security_group_ids,subnet_ids,private_dns_enabled}",
      "{ecr_dkr,ecs,ecs_agent,ecs_telemetry}_endpoint_{security_group_ids,subnet_ids,private_dns_enabled}",
      "{efs,elasticloadbalancing,events,kms}_endpoint_{security_group_ids,subnet_ids,private_dns_enabled}",
      "{lambda,logs,monitoring,secretsmanager}_endpoint_{security_group_ids,subnet_ids,private_dns_enabled}",
      "{sns,sqs,ssm,ssmmessages}_endpoint_{security_group_ids,subnet_ids,private_dns_enabled}",
      "{sts}_endpoint_{security_group_ids,subnet_ids,private_dns_enabled}",
      "{s3,dynamodb,apigw,ec2}_endpoint_policy",
      "{ecr_api,ecr_dkr,efs,elasticloadbalancing}_endpoint_policy",
      "{events,kms,logs,monitoring}_endpoint_policy",
      "{secretsmanager,sns,sqs,sts}_endpoint_policy",
      "{s3,dynamodb}_endpoint_type",
      "enable_public_s3_endpoint",
      "vpc_endpoint_tags",
    ]
    otherwise = <<-EOT
      Call `modules/vpc-endpoints`, and move each `aws_vpc_endpoint` there with a `moved` block, as the guide
      shows. Otherwise the endpoints are destroyed.
    EOT

    only_if = is_literal([
      old.enable_s3_endpoint,
      old.enable_dynamodb_endpoint,
      old.enable_apigw_endpoint,
      old.enable_codedeploy_endpoint,
      old.enable_codedeploy_commands_secure_endpoint,
      old.enable_ec2_endpoint,
      old.enable_ec2messages_endpoint,
      old.enable_ecr_api_endpoint,
      old.enable_ecr_dkr_endpoint,
      old.enable_ecs_endpoint,
      old.enable_ecs_agent_endpoint,
      old.enable_ecs_telemetry_endpoint,
      old.enable_efs_endpoint,
      old.enable_elasticloadbalancing_endpoint,
      old.enable_events_endpoint,
      old.enable_kms_endpoint,
      old.enable_lambda_endpoint,
      old.enable_logs_endpoint,
      old.enable_monitoring_endpoint,
      old.enable_secretsmanager_endpoint,
      old.enable_sns_endpoint,
      old.enable_sqs_endpoint,
      old.enable_ssm_endpoint,
      old.enable_ssmmessages_endpoint,
      old.enable_sts_endpoint,
      old.s3_endpoint_type,
      old.dynamodb_endpoint_type,
    ])

    write {
      create = old.create_vpc
      vpc_id = self.vpc_id

      endpoints {
        s3 {
          _when        = old.enable_s3_endpoint
          service      = "s3"
          service_type = coalesce(old.s3_endpoint_type, "Gateway")
          route_table_ids = old.s3_endpoint_type == "Interface" ? null : flatten([
            self.private_route_table_ids,
            self.intra_route_table_ids,
            coalesce(old.enable_public_s3_endpoint, true) ? self.public_route_table_ids : null,
          ])
          security_group_ids = old.s3_endpoint_type == "Interface" ? old.s3_endpoint_security_group_ids : null
          subnet_ids = (
            old.s3_endpoint_type == "Interface"
            ? (coalesce(length(old.s3_endpoint_subnet_ids), 0) > 0 ? old.s3_endpoint_subnet_ids : self.private_subnets)
            : null
          )
          private_dns_enabled = old.s3_endpoint_type == "Interface" ? old.s3_endpoint_private_dns_enabled : null
          policy              = old.s3_endpoint_policy
        }

        dynamodb {
          _when        = old.enable_dynamodb_endpoint
          service      = "dynamodb"
          service_type = coalesce(old.dynamodb_endpoint_type, "Gateway")
          route_table_ids = (
            old.dynamodb_endpoint_type == "Interface"
            ? null
            : flatten([self.private_route_table_ids, self.intra_route_table_ids, self.public_route_table_ids])
          )
          security_group_ids = old.dynamodb_endpoint_type == "Interface" ? old.dynamodb_endpoint_security_group_ids : null
          subnet_ids = (
            old.dynamodb_endpoint_type == "Interface"
            ? (coalesce(length(old.dynamodb_endpoint_subnet_ids), 0) > 0 ? old.dynamodb_endpoint_subnet_ids : self.private_subnets)
            : null
          )
          private_dns_enabled = old.dynamodb_endpoint_type == "Interface" ? old.dynamodb_endpoint_private_dns_enabled : null
          policy              = old.dynamodb_endpoint_policy
        }

        apigw {
          _when              = old.enable_apigw_endpoint
          service            = "execute-api"
          security_group_ids = old.apigw_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.apigw_endpoint_subnet_ids), 0) > 0
            ? old.apigw_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.apigw_endpoint_private_dns_enabled
          policy              = old.apigw_endpoint_policy
        }

        codedeploy {
          _when              = old.enable_codedeploy_endpoint
          service            = "codedeploy"
          security_group_ids = old.codedeploy_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.codedeploy_endpoint_subnet_ids), 0) > 0
            ? old.codedeploy_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.codedeploy_endpoint_private_dns_enabled
        }

        codedeploy_commands_secure {
          _when              = old.enable_codedeploy_commands_secure_endpoint
          service            = "codedeploy-commands-secure"
          security_group_ids = old.codedeploy_commands_secure_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.codedeploy_commands_secure_endpoint_subnet_ids), 0) > 0
            ? old.codedeploy_commands_secure_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.codedeploy_commands_secure_endpoint_private_dns_enabled
        }

        ec2 {
          _when              = old.enable_ec2_endpoint
          service            = "ec2"
          security_group_ids = old.ec2_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.ec2_endpoint_subnet_ids), 0) > 0
            ? old.ec2_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.ec2_endpoint_private_dns_enabled
          policy              = old.ec2_endpoint_policy
        }

        ec2messages {
          _when              = old.enable_ec2messages_endpoint
          service            = "ec2messages"
          security_group_ids = old.ec2messages_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.ec2messages_endpoint_subnet_ids), 0) > 0
            ? old.ec2messages_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.ec2messages_endpoint_private_dns_enabled
        }

        ecr_api {
          _when              = old.enable_ecr_api_endpoint
          service            = "ecr.api"
          security_group_ids = old.ecr_api_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.ecr_api_endpoint_subnet_ids), 0) > 0
            ? old.ecr_api_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.ecr_api_endpoint_private_dns_enabled
          policy              = old.ecr_api_endpoint_policy
        }

        ecr_dkr {
          _when              = old.enable_ecr_dkr_endpoint
          service            = "ecr.dkr"
          security_group_ids = old.ecr_dkr_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.ecr_dkr_endpoint_subnet_ids), 0) > 0
            ? old.ecr_dkr_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.ecr_dkr_endpoint_private_dns_enabled
          policy              = old.ecr_dkr_endpoint_policy
        }

        ecs {
          _when              = old.enable_ecs_endpoint
          service            = "ecs"
          security_group_ids = old.ecs_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.ecs_endpoint_subnet_ids), 0) > 0
            ? old.ecs_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.ecs_endpoint_private_dns_enabled
        }

        ecs_agent {
          _when              = old.enable_ecs_agent_endpoint
          service            = "ecs-agent"
          security_group_ids = old.ecs_agent_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.ecs_agent_endpoint_subnet_ids), 0) > 0
            ? old.ecs_agent_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.ecs_agent_endpoint_private_dns_enabled
        }

        ecs_telemetry {
          _when              = old.enable_ecs_telemetry_endpoint
          service            = "ecs-telemetry"
          security_group_ids = old.ecs_telemetry_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.ecs_telemetry_endpoint_subnet_ids), 0) > 0
            ? old.ecs_telemetry_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.ecs_telemetry_endpoint_private_dns_enabled
        }

        efs {
          _when              = old.enable_efs_endpoint
          service            = "elasticfilesystem"
          security_group_ids = old.efs_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.efs_endpoint_subnet_ids), 0) > 0
            ? old.efs_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.efs_endpoint_private_dns_enabled
          policy              = old.efs_endpoint_policy
        }

        elasticloadbalancing {
          _when              = old.enable_elasticloadbalancing_endpoint
          service            = "elasticloadbalancing"
          security_group_ids = old.elasticloadbalancing_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.elasticloadbalancing_endpoint_subnet_ids), 0) > 0
            ? old.elasticloadbalancing_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.elasticloadbalancing_endpoint_private_dns_enabled
          policy              = old.elasticloadbalancing_endpoint_policy
        }

        events {
          _when              = old.enable_events_endpoint
          service            = "events"
          security_group_ids = old.events_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.events_endpoint_subnet_ids), 0) > 0
            ? old.events_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.events_endpoint_private_dns_enabled
          policy              = old.events_endpoint_policy
        }

        kms {
          _when              = old.enable_kms_endpoint
          service            = "kms"
          security_group_ids = old.kms_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.kms_endpoint_subnet_ids), 0) > 0
            ? old.kms_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.kms_endpoint_private_dns_enabled
          policy              = old.kms_endpoint_policy
        }

        lambda {
          _when              = old.enable_lambda_endpoint
          service            = "lambda"
          security_group_ids = old.lambda_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.lambda_endpoint_subnet_ids), 0) > 0
            ? old.lambda_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.lambda_endpoint_private_dns_enabled
        }

        logs {
          _when              = old.enable_logs_endpoint
          service            = "logs"
          security_group_ids = old.logs_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.logs_endpoint_subnet_ids), 0) > 0
            ? old.logs_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.logs_endpoint_private_dns_enabled
          policy              = old.logs_endpoint_policy
        }

        monitoring {
          _when              = old.enable_monitoring_endpoint
          service            = "monitoring"
          security_group_ids = old.monitoring_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.monitoring_endpoint_subnet_ids), 0) > 0
            ? old.monitoring_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.monitoring_endpoint_private_dns_enabled
          policy              = old.monitoring_endpoint_policy
        }

        secretsmanager {
          _when              = old.enable_secretsmanager_endpoint
          service            = "secretsmanager"
          security_group_ids = old.secretsmanager_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.secretsmanager_endpoint_subnet_ids), 0) > 0
            ? old.secretsmanager_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.secretsmanager_endpoint_private_dns_enabled
          policy              = old.secretsmanager_endpoint_policy
        }

        sns {
          _when              = old.enable_sns_endpoint
          service            = "sns"
          security_group_ids = old.sns_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.sns_endpoint_subnet_ids), 0) > 0
            ? old.sns_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.sns_endpoint_private_dns_enabled
          policy              = old.sns_endpoint_policy
        }

        sqs {
          _when              = old.enable_sqs_endpoint
          service            = "sqs"
          security_group_ids = old.sqs_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.sqs_endpoint_subnet_ids), 0) > 0
            ? old.sqs_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.sqs_endpoint_private_dns_enabled
          policy              = old.sqs_endpoint_policy
        }

        ssm {
          _when              = old.enable_ssm_endpoint
          service            = "ssm"
          security_group_ids = old.ssm_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.ssm_endpoint_subnet_ids), 0) > 0
            ? old.ssm_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.ssm_endpoint_private_dns_enabled
        }

        ssmmessages {
          _when              = old.enable_ssmmessages_endpoint
          service            = "ssmmessages"
          security_group_ids = old.ssmmessages_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.ssmmessages_endpoint_subnet_ids), 0) > 0
            ? old.ssmmessages_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.ssmmessages_endpoint_private_dns_enabled
        }

        sts {
          _when              = old.enable_sts_endpoint
          service            = "sts"
          security_group_ids = old.sts_endpoint_security_group_ids
          subnet_ids = (
            coalesce(length(old.sts_endpoint_subnet_ids), 0) > 0
            ? old.sts_endpoint_subnet_ids
            : self.private_subnets
          )
          private_dns_enabled = old.sts_endpoint_private_dns_enabled
          policy              = old.sts_endpoint_policy
        }
      }

      tags = (
        written(old.vpc_endpoint_tags)
        ? (written(old.tags) ? merge(old.tags, old.vpc_endpoint_tags) : old.vpc_endpoint_tags)
        : old.tags
      )
    }

    moved {
      from = "aws_vpc_endpoint.s3[0]"
      to   = "aws_vpc_endpoint.this[\"s3\"]"
      when = old.enable_s3_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.dynamodb[0]"
      to   = "aws_vpc_endpoint.this[\"dynamodb\"]"
      when = old.enable_dynamodb_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.apigw[0]"
      to   = "aws_vpc_endpoint.this[\"apigw\"]"
      when = old.enable_apigw_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.codedeploy[0]"
      to   = "aws_vpc_endpoint.this[\"codedeploy\"]"
      when = old.enable_codedeploy_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.codedeploy_commands_secure[0]"
      to   = "aws_vpc_endpoint.this[\"codedeploy_commands_secure\"]"
      when = old.enable_codedeploy_commands_secure_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.ec2[0]"
      to   = "aws_vpc_endpoint.this[\"ec2\"]"
      when = old.enable_ec2_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.ec2messages[0]"
      to   = "aws_vpc_endpoint.this[\"ec2messages\"]"
      when = old.enable_ec2messages_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.ecr_api[0]"
      to   = "aws_vpc_endpoint.this[\"ecr_api\"]"
      when = old.enable_ecr_api_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.ecr_dkr[0]"
      to   = "aws_vpc_endpoint.this[\"ecr_dkr\"]"
      when = old.enable_ecr_dkr_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.ecs[0]"
      to   = "aws_vpc_endpoint.this[\"ecs\"]"
      when = old.enable_ecs_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.ecs_agent[0]"
      to   = "aws_vpc_endpoint.this[\"ecs_agent\"]"
      when = old.enable_ecs_agent_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.ecs_telemetry[0]"
      to   = "aws_vpc_endpoint.this[\"ecs_telemetry\"]"
      when = old.enable_ecs_telemetry_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.efs[0]"
      to   = "aws_vpc_endpoint.this[\"efs\"]"
      when = old.enable_efs_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.elasticloadbalancing[0]"
      to   = "aws_vpc_endpoint.this[\"elasticloadbalancing\"]"
      when = old.enable_elasticloadbalancing_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.events[0]"
      to   = "aws_vpc_endpoint.this[\"events\"]"
      when = old.enable_events_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.kms[0]"
      to   = "aws_vpc_endpoint.this[\"kms\"]"
      when = old.enable_kms_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.lambda[0]"
      to   = "aws_vpc_endpoint.this[\"lambda\"]"
      when = old.enable_lambda_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.logs[0]"
      to   = "aws_vpc_endpoint.this[\"logs\"]"
      when = old.enable_logs_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.monitoring[0]"
      to   = "aws_vpc_endpoint.this[\"monitoring\"]"
      when = old.enable_monitoring_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.secretsmanager[0]"
      to   = "aws_vpc_endpoint.this[\"secretsmanager\"]"
      when = old.enable_secretsmanager_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.sns[0]"
      to   = "aws_vpc_endpoint.this[\"sns\"]"
      when = old.enable_sns_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.sqs[0]"
      to   = "aws_vpc_endpoint.this[\"sqs\"]"
      when = old.enable_sqs_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.ssm[0]"
      to   = "aws_vpc_endpoint.this[\"ssm\"]"
      when = old.enable_ssm_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.ssmmessages[0]"
      to   = "aws_vpc_endpoint.this[\"ssmmessages\"]"
      when = old.enable_ssmmessages_endpoint
    }

    moved {
      from = "aws_vpc_endpoint.sts[0]"
      to   = "aws_vpc_endpoint.this[\"sts\"]"
      when = old.enable_sts_endpoint
    }

    removed {
      from = "aws_vpc_endpoint_route_table_association.private_s3"
      when = old.enable_s3_endpoint && old.s3_endpoint_type != "Interface"
    }

    removed {
      from = "aws_vpc_endpoint_route_table_association.intra_s3"
      when = old.enable_s3_endpoint && old.s3_endpoint_type != "Interface" && written(old.intra_subnets)
    }

    removed {
      from = "aws_vpc_endpoint_route_table_association.public_s3"
      when = old.enable_s3_endpoint && old.s3_endpoint_type != "Interface" && written(old.public_subnets)
    }

    removed {
      from = "aws_vpc_endpoint_route_table_association.private_dynamodb"
      when = old.enable_dynamodb_endpoint && old.dynamodb_endpoint_type != "Interface"
    }

    removed {
      from = "aws_vpc_endpoint_route_table_association.intra_dynamodb"
      when = (
        old.enable_dynamodb_endpoint
        && old.dynamodb_endpoint_type != "Interface"
        && written(old.intra_subnets)
      )
    }

    removed {
      from = "aws_vpc_endpoint_route_table_association.public_dynamodb"
      when = (
        old.enable_dynamodb_endpoint
        && old.dynamodb_endpoint_type != "Interface"
        && written(old.public_subnets)
      )
    }
  }
}
