module = "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster"
name   = "terraform-google-kubernetes-engine"
since  = "36.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v36.0.md"

rule "autopilot-settings" {
  why = "The module leaves image streaming, the logging agent and the driver for Cloud Storage to Autopilot."

  remove {
    arguments = ["enable_gcfs", "logging_variant", "gcs_fuse_csi_driver"]
    reason    = "Autopilot decides that"
  }

  differs = "google_container_cluster.primary.{node_pool_defaults,addons_config.gcs_fuse_csi_driver_config}"
}
