module = "terraform-aws-modules/eks/aws//modules/eks-managed-node-group"
name   = "terraform-aws-eks"
since  = "20.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-20.0.md"

rule "managed-module-needs-service-cidr" {
  since  = "20.8.3"
  effect = "none"
  why    = "The plan fails unless the module is given the cluster's service CIDR."

  advise {
    unset  = "cluster_service_cidr"
    when   = coalesce(old.create, true) && old.cluster_service_ipv4_cidr == null
    remedy = "Set it to the cluster module's output `cluster_service_cidr`. With `enable_bootstrap_user_data`, the nodes are replaced once."
  }
}
