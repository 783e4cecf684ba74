module = "terraform-google-modules/kubernetes-engine/google//modules/asm"
name   = "terraform-google-kubernetes-engine"
since  = "20.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v20.0.md"

rule "asm-20" {
  why    = "The module was written anew, and now sets up a managed control plane."
  effect = "disrupts"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Remove the call's resources from the state, and import the namespace `istio-system`, as the guide says. Otherwise the apply uninstalls the mesh."
  }
}
