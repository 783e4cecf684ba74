module = "terraform-google-modules/kubernetes-engine/google//modules/beta-{private,public}-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "25.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v25.0.md"

rule "beta-disk-driver" {
  why    = "The CSI driver for persistent disks is now on by default."
  effect = "changes_in_place"

  pin "gce_pd_csi_driver" { value = false }
}
