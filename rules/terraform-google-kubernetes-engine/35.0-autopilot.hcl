module = "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster"
name   = "terraform-google-kubernetes-engine"
since  = "35.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v35.0.md"

rule "autopilot-filestore" {
  why    = "The module now switches the Filestore driver off by default. GKE has it on in Autopilot."
  effect = "disrupts"

  pin "filestore_csi_driver" { value = true }

  differs = "google_container_cluster.primary.addons_config.gcp_filestore_csi_driver_config"
}
