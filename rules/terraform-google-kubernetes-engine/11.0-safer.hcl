module = "terraform-google-modules/kubernetes-engine/google//modules/safer-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "11.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v11.0.md"

rule "safer-global-access" {
  why    = "The private endpoint of the control plane can now be reached from every region. The module has no input for that."
  effect = "changes_access"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Check that `master_authorized_networks` lists only what should reach it."
  }
}
