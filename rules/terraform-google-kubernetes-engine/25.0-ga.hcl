module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/private-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "25.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v25.0.md"

rule "disk-driver" {
  why = "The module now switches the CSI driver for persistent disks on, as GKE does for a new cluster. Existing volumes keep working."

  differs = "google_container_cluster.primary.addons_config.gce_persistent_disk_csi_driver_config"
}
