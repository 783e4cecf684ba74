module = "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster-update-variant"
name   = "terraform-google-kubernetes-engine"
since  = "17.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "keepers-17-2" {
  since  = "17.2.0"
  why    = "The `keepers` of the random name of each node pool now include `min_cpu_platform`."
  effect = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Before the apply, pull the state, give each `random_id.name` the `keepers` that the plan shows, raise the serial, and push it. Otherwise every node pool gets a new name, and is replaced."
  }
}
