module = "terraform-google-modules/kubernetes-engine/google//modules/private-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "24.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v24.0.md"

rule "global-access" {
  why    = "The private endpoint of the control plane can now be reached from every region by default."
  effect = "changes_access"

  pin "master_global_access_enabled" { value = false }
}
