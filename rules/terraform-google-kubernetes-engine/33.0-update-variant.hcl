module = "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster-update-variant"
name   = "terraform-google-kubernetes-engine"
since  = "33.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v33.0.md"

rule "keepers-33" {
  why    = "The `keepers` of the random name of each node pool gain three settings for reservations."
  effect = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Before the apply, pull the state, give each `random_id.name` the `keepers` that the plan shows, raise the serial, and push it. Otherwise every node pool gets a new name, and is replaced."
  }
}

rule "keepers-33-1" {
  since  = "33.1.0"
  why    = "The `keepers` of the random name of each node pool now include `enable_confidential_nodes`."
  effect = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Before the apply, pull the state, give each `random_id.name` the `keepers` that the plan shows, raise the serial, and push it. Otherwise every node pool gets a new name, and is replaced."
  }
}
