module = "terraform-google-modules/kubernetes-engine/google//modules/{acm,config-sync}"
name   = "terraform-google-kubernetes-engine"
since  = "21.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v21.0.md"

rule "acm-21" {
  why    = "The module was written anew, on the resources of a fleet."
  effect = "disrupts"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Remove the call's resources from the state, and import the secret `git-creds`, as the guide says. Otherwise the apply uninstalls the operator."
  }
}
