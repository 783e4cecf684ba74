module = "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster"
name   = "terraform-google-kubernetes-engine"
since  = "33.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v33.0.md"

rule "autopilot-streaming" {
  why = "Image streaming is now on by default, as it always is in Autopilot since GKE 1.25.5."

  differs = ["var.enable_gcfs", "google_container_cluster.primary.node_pool_defaults"]
}
