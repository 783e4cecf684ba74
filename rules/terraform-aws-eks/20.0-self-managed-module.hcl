module = "terraform-aws-modules/eks/aws//modules/self-managed-node-group"
name   = "terraform-aws-eks"
since  = "20.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-20.0.md"

rule "self-managed-module-needs-service-cidr" {
  since  = "20.8.3"
  effect = "none"
  why    = "The plan fails unless the module is given the cluster's service CIDR."

  advise {
    unset  = "cluster_service_cidr"
    when   = coalesce(old.create, true)
    remedy = "Set it to the cluster module's output `cluster_service_cidr`. The user data changes, so the instance refresh replaces the nodes."
  }
}

rule "self-managed-module-platform" {
  since = "20.14.0"
  why   = "The module refuses `platform`, and takes `ami_type`."

  remove {
    arguments = "platform"
    only_if   = is_literal(old.ami_type)
    reason    = "`ami_type` now decides that"
  }

  rewrite {
    takes     = "platform"
    only_if   = is_literal(old.platform)
    otherwise = "Set `ami_type` in its place. With `ami_id`, choose any type of that operating system, such as `BOTTLEROCKET_x86_64`."

    write {
      ami_type = lookup({ linux = "AL2_x86_64", al2023 = "AL2023_x86_64_STANDARD", bottlerocket = "BOTTLEROCKET_x86_64", windows = "WINDOWS_CORE_2022_x86_64" }, old.platform, "CUSTOM")
    }
  }
}
