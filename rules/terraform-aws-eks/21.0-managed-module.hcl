module = "terraform-aws-modules/eks/aws//modules/eks-managed-node-group"
name   = "terraform-aws-eks"
since  = "21.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-21.0.md"

rule "managed-module-platform" {
  why = "`platform` is gone. `ami_type` chooses the form of the user data."

  remove {
    arguments = "platform"
    only_if   = old.ami_type != null && !shows(old.ami_type, "CUSTOM", null)
    reason    = "`ami_type` overruled it"
  }

  remove {
    arguments = "platform"
    values    = ["linux"]
    reason    = "that was the default"
  }

  # With an AMI of your own, `ami_type` chooses only the form of the user data.
  rewrite {
    takes     = "platform"
    only_if   = is_literal(old.platform) && old.ami_id != null && !shows(old.ami_id, "", null)
    otherwise = "Delete `platform`, and set `ami_type` to the type in the state. With `ami_id`, choose any type of that operating system."

    write {
      ami_type = lookup({ linux = "AL2_x86_64", al2023 = "AL2023_x86_64_STANDARD", bottlerocket = "BOTTLEROCKET_x86_64", windows = "WINDOWS_CORE_2022_x86_64" }, old.platform, "CUSTOM")
    }
  }
}

rule "managed-module-ami" {
  why    = "The group now follows the newest AMI release, which replaces its nodes whenever there is one. Its default type is Amazon Linux 2023, where EKS chose Amazon Linux 2 before Kubernetes 1.30."
  effect = "replaces"

  pin "ami_type" {
    value = "AL2_x86_64"

    when = (
      (written(old.ami_id) && !shows(old.ami_id, "", null)) ||
      (is_literal(coalesce(old.kubernetes_version, old.cluster_version)) && contains(["1.21", "1.22", "1.23", "1.24", "1.25", "1.26", "1.27", "1.28", "1.29"], tostring(coalesce(old.kubernetes_version, old.cluster_version))))
    )
  }

  advise {
    unset       = "ami_type"
    when        = !contains(["1.33", "1.34", "1.35", "1.36"], tostring(coalesce(old.kubernetes_version, old.cluster_version, "")))
    stays_valid = true
    remedy      = "Set `ami_type` to the value in the state of the `aws_eks_node_group`. EKS chose `AL2_x86_64` for a group that was created before Kubernetes 1.30, and any other type replaces the group."
  }

  pin "use_latest_ami_release_version" {
    value = false
  }
}

rule "managed-module-service-cidr" {
  why = "`cluster_service_ipv4_cidr` is gone. `cluster_service_cidr` overruled it."

  remove {
    arguments = "cluster_service_ipv4_cidr"
    only_if   = written(old.cluster_service_cidr) && !shows(old.cluster_service_cidr, "", null)
    reason    = "`cluster_service_cidr` overruled it"
  }

  rename "cluster_service_ipv4_cidr" { to = "cluster_service_cidr" }
}
