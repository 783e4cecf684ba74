module = "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-private-cluster"
name   = "terraform-google-kubernetes-engine"
since  = "30.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v30.0.md"

rule "autopilot-control-plane-range" {
  since  = "30.3.0"
  why    = "`master_ipv4_cidr_block` no longer defaults to `10.0.0.0/28`."
  effect = "changes_access"

  pin "master_ipv4_cidr_block" {
    value = "10.0.0.0/28"
    when  = written(old.enable_private_nodes) && !(is_literal(old.enable_private_nodes) && !old.enable_private_nodes) && !written(old.private_endpoint_subnetwork)
  }
}
