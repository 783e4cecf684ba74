module = "terraform-aws-modules/eks/aws"
name   = "terraform-aws-eks"
since  = "18.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-18.0.md"

steps = [
  "Release 18 is a rewrite. The cluster, its role, its security group and its log group are kept, and the nodes are not. Check that the plan does not replace `aws_eks_cluster.this`.",
  "Take the old nodes, their role and their security group out of the state with `terraform state rm`, so that they keep running. Create the new node groups, drain the old ones, and then delete them by hand.",
]

rule "cluster-names" {
  why    = "The cluster's role and security group have other names and descriptions. A new role replaces the cluster."
  effect = "replaces"

  moved {
    from      = "aws_iam_role.cluster"
    to        = "aws_iam_role.this"
    when      = coalesce(old.manage_cluster_iam_resources, true)
    otherwise = "Run `terraform state mv` from the call's `aws_iam_role.cluster[0]` to `aws_iam_role.this[0]`. Otherwise the cluster is replaced."
  }

  moved {
    from      = "aws_iam_role_policy_attachment.cluster_AmazonEKSClusterPolicy[0]"
    to        = "aws_iam_role_policy_attachment.this[\"arn:aws:iam::aws:policy/AmazonEKSClusterPolicy\"]"
    when      = coalesce(old.manage_cluster_iam_resources, true)
    otherwise = "Run `terraform state mv` for the attachment of `AmazonEKSClusterPolicy`, to `this` with the policy's ARN as its key."
  }

  moved {
    from      = "aws_iam_role_policy_attachment.cluster_AmazonEKSVPCResourceControllerPolicy[0]"
    to        = "aws_iam_role_policy_attachment.this[\"arn:aws:iam::aws:policy/AmazonEKSVPCResourceController\"]"
    when      = coalesce(old.manage_cluster_iam_resources, true)
    otherwise = "Run `terraform state mv` for the attachment of `AmazonEKSVPCResourceController`, to `this` with the policy's ARN as its key."
  }

  advise {
    set    = "manage_cluster_iam_resources"
    when   = !old.manage_cluster_iam_resources
    remedy = "Set `iam_role_arn` to the ARN of the role that the cluster has. Its name is no longer enough."
  }

  pin "prefix_separator" {
    value = ""
  }

  pin "iam_role_use_name_prefix" {
    value = coalesce(old.cluster_iam_role_name, "") == ""
    when  = written(old.cluster_iam_role_name)
  }

  rewrite {
    takes = "cluster_iam_role_name"

    write {
      iam_role_name = old.cluster_iam_role_name == "" ? old.cluster_name : old.cluster_iam_role_name
    }
  }

  pin "iam_role_name" {
    value = old.cluster_name
  }

  pin "cluster_security_group_name" {
    value = old.cluster_name
  }

  pin "cluster_security_group_description" {
    value = "EKS cluster security group."
  }
}

rule "cluster-defaults" {
  why    = "The module now logs the control plane, and creates an OIDC provider, by default."
  effect = "disrupts"

  pin "create_cloudwatch_log_group" {
    value = length(coalesce(old.cluster_enabled_log_types, [])) > 0
    when  = !(is_literal(old.cluster_enabled_log_types) && length(old.cluster_enabled_log_types) > 0)
  }

  pin "cluster_enabled_log_types" {
    value = []
  }

  pin "enable_irsa" {
    value = false
  }
}

rule "cluster-inputs" {
  why = "Several inputs for the cluster have other names."

  rename "create_eks" { to = "create" }
  rename "subnets" { to = "subnet_ids" }
  rename "cluster_create_security_group" { to = "create_cluster_security_group" }
  rename "cluster_log_retention_in_days" { to = "cloudwatch_log_group_retention_in_days" }
  rename "cluster_log_kms_key_id" { to = "cloudwatch_log_group_kms_key_id" }
  rename "manage_cluster_iam_resources" { to = "create_iam_role" }
  rename "permissions_boundary" { to = "iam_role_permissions_boundary" }
  rename "iam_path" { to = "iam_role_path" }

  rewrite {
    takes = "cluster_{create,update,delete}_timeout"

    write {
      cluster_timeouts {
        create = old.cluster_create_timeout
        update = old.cluster_update_timeout
        delete = old.cluster_delete_timeout
      }
    }
  }

  remove {
    arguments = "wait_for_cluster_timeout"
    reason    = "the module no longer waits for the API"
  }
}

rule "kubeconfig" {
  effect = "none"
  why    = "The module no longer writes a kubeconfig."

  remove {
    arguments = [
      "write_kubeconfig",
      "kubeconfig_{name,output_path,file_permission,api_version}",
      "kubeconfig_aws_authenticator_{command,command_args,additional_args,env_variables}",
    ]
    reason = "`aws eks update-kubeconfig` now writes that file"
  }

  advise {
    read   = ["kubeconfig", "kubeconfig_filename"]
    remedy = "Use the outputs `cluster_endpoint` and `cluster_certificate_authority_data`, or run `aws eks update-kubeconfig`."
  }

  differs = ["local_file.kubeconfig"]
}

rule "map-roles" {
  why    = "The inputs for the `aws-auth` ConfigMap have other names, and the module no longer manages it by default. Its old resource would be destroyed, which locks everyone out."
  effect = "changes_access"

  advise {
    declared    = true
    when        = coalesce(old.manage_aws_auth, true)
    stays_valid = true
    remedy      = "The ConfigMap is kept, but it no longer lists the role of the old nodes. Add that role to `aws_auth_roles` for as long as they run."
  }

  # `create_aws_auth_configmap` keeps the old resource at its address.
  pin "create_aws_auth_configmap" {
    value = coalesce(old.manage_aws_auth, true)
    when  = !(is_literal(old.manage_aws_auth) && !old.manage_aws_auth)
  }

  rename "manage_aws_auth" { to = "manage_aws_auth_configmap" }
  rename "map_roles" { to = "aws_auth_roles" }
  rename "map_users" { to = "aws_auth_users" }
  rename "map_accounts" { to = "aws_auth_accounts" }

  pin "manage_aws_auth_configmap" {
    value = true
  }
}

rule "workers" {
  effect = "replaces"
  why    = "Node groups and Fargate profiles were written anew, with other inputs, roles, security groups and names. They cannot be converted without replacing them."

  gone {
    paths  = ["node_groups", "node_groups_defaults"]
    remedy = "Describe them anew in `eks_managed_node_groups`. The apply destroys the old groups, their role and their security group, unless you take those out of the state first."
  }

  gone {
    paths  = ["worker_groups", "worker_groups_launch_template", "workers_group_defaults"]
    remedy = "Describe them anew in `self_managed_node_groups`. The apply destroys the old autoscaling groups, their role and their security group, unless you take those out of the state first."
  }

  advise {
    set         = "fargate_profiles"
    stays_valid = true
    remedy      = "Each profile and its role are replaced, which evicts its pods. Rename `subnets` to `subnet_ids` in each, and check its `name`."
  }
}
