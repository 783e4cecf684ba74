module   = "terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts-eks"
name     = "terraform-aws-iam"
since    = "6.0.0"
guide    = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"
moves_to = "modules/iam-role-for-service-accounts"

rule "service-account-inputs" {
  why = "Several inputs have other names, and the attachments of your own policies have another address."

  moved {
    over      = old.role_policy_arns
    from      = "aws_iam_role_policy_attachment.this[\"${key}\"]"
    to        = "aws_iam_role_policy_attachment.additional[\"${key}\"]"
    otherwise = "Move each attachment from `aws_iam_role_policy_attachment.this` to `.additional`, with the same key. Otherwise the policy may end up detached, until the next apply."
  }

  rename "role_policy_arns" { to = "policies" }
  rename "assume_role_condition_test" { to = "trust_condition_test" }
  rename "ebs_csi_kms_cmk_ids" { to = "ebs_csi_kms_cmk_arns" }
  rename "cluster_autoscaler_cluster_ids" { to = "cluster_autoscaler_cluster_names" }

  redirect "iam_role_path" { to = new.path }
}

rule "service-account-policy" {
  why    = "The module's policies for a role are now one. Its default name is the same in every cluster, so two of them would clash."
  risk   = "The old policies are destroyed and the new one is attached, so the role may lack them for a moment."
  effect = "replaces"

  pin "policy_name" {
    value = coalesce(old.name, old.role_name)

    when = (
      written(old.attach_aws_gateway_controller_policy) ||
      written(old.attach_cert_manager_policy) ||
      written(old.attach_cluster_autoscaler_policy) ||
      written(old.attach_ebs_csi_policy) ||
      written(old.attach_efs_csi_policy) ||
      written(old.attach_mountpoint_s3_csi_policy) ||
      written(old.attach_external_dns_policy) ||
      written(old.attach_external_secrets_policy) ||
      written(old.attach_fsx_lustre_csi_policy) ||
      written(old.attach_fsx_openzfs_csi_policy) ||
      written(old.attach_load_balancer_controller_policy) ||
      written(old.attach_load_balancer_controller_targetgroup_binding_only_policy) ||
      written(old.attach_amazon_managed_service_prometheus_policy) ||
      written(old.attach_velero_policy) ||
      written(old.attach_vpc_cni_policy) ||
      written(old.attach_node_termination_handler_policy)
    )
  }

  remove {
    arguments = "policy_name_prefix"
    reason    = "`policy_name` now names the policy"
  }
}

rule "service-account-resources" {
  why    = "The policies no longer cover all zones, secrets, keys, buckets and queues by default."
  effect = "changes_access"

  pin "cert_manager_hosted_zone_arns" {
    value = ["arn:aws:route53:::hostedzone/*"]
    when  = written(old.attach_cert_manager_policy)
  }

  pin "external_dns_hosted_zone_arns" {
    value = ["arn:aws:route53:::hostedzone/*"]
    when  = written(old.attach_external_dns_policy)
  }

  pin "external_secrets_ssm_parameter_arns" {
    value = ["arn:aws:ssm:*:*:parameter/*"]
    when  = written(old.attach_external_secrets_policy)
  }

  pin "external_secrets_secrets_manager_arns" {
    value = ["arn:aws:secretsmanager:*:*:secret:*"]
    when  = written(old.attach_external_secrets_policy)
  }

  pin "external_secrets_kms_key_arns" {
    value = ["arn:aws:kms:*:*:key/*"]
    when  = written(old.attach_external_secrets_policy)
  }

  pin "load_balancer_controller_targetgroup_arns" {
    value = ["arn:aws:elasticloadbalancing:*:*:targetgroup/*/*"]
    when  = written(old.attach_load_balancer_controller_targetgroup_binding_only_policy)
  }

  pin "amazon_managed_service_prometheus_workspace_arns" {
    value = ["*"]
    when  = written(old.attach_amazon_managed_service_prometheus_policy)
  }

  pin "velero_s3_bucket_arns" {
    value = ["*"]
    when  = written(old.attach_velero_policy)
  }

  pin "node_termination_handler_sqs_queue_arns" {
    value = ["*"]
    when  = written(old.attach_node_termination_handler_policy)
  }
}

rule "service-account-removed-policies" {
  why = "The policies for Karpenter and App Mesh are gone."

  remove {
    arguments = ["attach_karpenter_controller_policy", "attach_appmesh_{controller,envoy_proxy}_policy"]
    values    = [false]
    reason    = "it was off"
    otherwise = "The policy would be destroyed. Declare it yourself and list it in `policies`, or keep this call on 5. For Karpenter, the `karpenter` folder of the eks module has one."
  }
}
