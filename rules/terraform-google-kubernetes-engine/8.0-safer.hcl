module = "terraform-google-modules/kubernetes-engine/google//modules/safer-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "8.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v8.0.md"

rule "safer-zones" {
  why    = "The module ignored `zones`, and now puts the nodes there."
  effect = "disrupts"

  advise {
    set         = "zones"
    stays_valid = true
    remedy      = "Set it to the `node_locations` in the state. Otherwise nodes are deleted, and created in other zones."
  }
}
