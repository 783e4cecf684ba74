module = "terraform-google-modules/kubernetes-engine/google//modules/{beta-private,beta-public,safer}-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "19.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v19.0.md"

rule "beta-spot" {
  why    = "The module ignored `spot` in a node pool, and now applies it."
  effect = "replaces"

  advise {
    set         = "node_pools"
    matching    = "spot"
    stays_valid = true
    remedy      = "Delete `spot` from each pool that does not have that setting in the state. Otherwise the pool is replaced."
  }
}
