module = "terraform-google-modules/kubernetes-engine/google//modules/{acm,config-sync}"
name   = "terraform-google-kubernetes-engine"
since  = "13.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v13.0.md"

rule "acm-13" {
  why    = "The module no longer writes its manifest to a file."
  effect = "disrupts"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "The apply deletes the operator, and creates it again. Choose the time."
  }
}
