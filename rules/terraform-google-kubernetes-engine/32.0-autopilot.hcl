module = "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster"
name   = "terraform-google-kubernetes-engine"
since  = "32.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "autopilot-identity" {
  why = "The module now states the workload pool that every Autopilot cluster has, and leaves the defaults of its nodes empty."

  differs = "google_container_cluster.primary.{workload_identity_config,node_pool_defaults}"
}
