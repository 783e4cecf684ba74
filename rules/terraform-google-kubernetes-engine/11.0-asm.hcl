module = "terraform-google-modules/kubernetes-engine/google//modules/asm"
name   = "terraform-google-kubernetes-engine"
since  = "11.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v11.0.md"

rule "asm-11" {
  why    = "The module applies its manifests in another way."
  effect = "disrupts"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "The apply deletes the mesh's manifests and the fleet membership, and creates them again. Choose the time."
  }
}
