module = "terraform-google-modules/kubernetes-engine/google//modules/hub"
name   = "terraform-google-kubernetes-engine"
since  = "14.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v14.0.md"

rule "hub-14" {
  why    = "The module registers the cluster with another command."
  effect = "disrupts"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Before the apply, remove `module.gke_hub_registration.null_resource.run_destroy_command[0]` of this call from the state. Otherwise the cluster leaves the fleet, and joins it again."
  }
}
