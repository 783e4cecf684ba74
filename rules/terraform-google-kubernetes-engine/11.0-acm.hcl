module = "terraform-google-modules/kubernetes-engine/google//modules/{acm,config-sync}"
name   = "terraform-google-kubernetes-engine"
since  = "11.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v11.0.md"

rule "acm-11" {
  why    = "The module applies its manifests in another way."
  effect = "disrupts"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "The apply deletes the operator and its manifests, and applies them again. Choose the time."
  }
}
