module = "terraform-google-modules/kubernetes-engine/google//modules/{beta-private,beta-public,safer}-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "23.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "beta-placement" {
  since  = "23.1.0"
  why    = "The module ignored `placement_policy` in a node pool, and now applies it."
  effect = "replaces"

  advise {
    set         = "node_pools"
    matching    = "placement_policy"
    stays_valid = true
    remedy      = "Delete `placement_policy` from each pool that does not have that setting in the state. Otherwise the pool is replaced."
  }
}
