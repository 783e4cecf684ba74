module = "terraform-google-modules/kubernetes-engine/google//modules/asm"
name   = "terraform-google-kubernetes-engine"
since  = "12.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v12.0.md"

rule "asm-12" {
  why    = "The module no longer registers the cluster with a fleet."
  effect = "disrupts"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Call `//modules/hub` for that. The apply deletes the registration and its service account."
  }
}
