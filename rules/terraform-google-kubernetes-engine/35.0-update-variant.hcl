module = "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster-update-variant"
name   = "terraform-google-kubernetes-engine"
since  = "35.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v35.0.md"

rule "keepers-35" {
  why    = "The `keepers` of the random name of each node pool lose `disk_size_gb`, `disk_type`, `machine_type` and `enable_gcfs`."
  effect = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Before the apply, pull the state, give each `random_id.name` the `keepers` that the plan shows, raise the serial, and push it. Otherwise every node pool gets a new name, and is replaced."
  }
}
