module = "terraform-aws-modules/vpc/aws"
name   = "terraform-aws-vpc"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-vpc/blob/master/docs/UPGRADE-3.0.md"

rule "endpoint-outputs" {
  effect = "none"
  why    = "The endpoints are in the submodule `vpc-endpoints`, and so are their outputs."

  advise {
    read = [
      "vpc_endpoint_{s3,dynamodb}_{id,pl_id}",
      "vpc_endpoint_{apigw,codedeploy,codedeploy_commands_secure,ec2}_{id,network_interface_ids,dns_entry}",
      "vpc_endpoint_{ec2messages,ecr_api,ecr_dkr,ecs}_{id,network_interface_ids,dns_entry}",
      "vpc_endpoint_{ecs_agent,ecs_telemetry,efs,elasticloadbalancing}_{id,network_interface_ids,dns_entry}",
      "vpc_endpoint_{events,kms,lambda,logs}_{id,network_interface_ids,dns_entry}",
      "vpc_endpoint_{monitoring,secretsmanager,sns,sqs}_{id,network_interface_ids,dns_entry}",
      "vpc_endpoint_{ssm,ssmmessages,sts}_{id,network_interface_ids,dns_entry}",
    ]
    remedy = "Read the endpoint's entry in the output `endpoints` of `modules/vpc-endpoints`."
  }
}

rule "default-resource-inputs" {
  since   = "3.11.3"
  why     = <<-EOT
    The default security group's rules default to an empty list, which also means none. The names are only tags.
  EOT
  differs = ["var.default_security_group_{ingress,egress}", "var.default_{security_group,network_acl,vpc}_name"]
}
