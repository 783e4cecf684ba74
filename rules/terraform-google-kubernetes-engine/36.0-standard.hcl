module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "36.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v36.0.md"

rule "private-pool" {
  since  = "36.1.0"
  why    = "The module ignored `enable_private_nodes` in a node pool, and now applies it."
  effect = "disrupts"

  advise {
    set         = "node_pools"
    matching    = "enable_private_nodes"
    stays_valid = true
    remedy      = "Delete `enable_private_nodes` from each pool that does not have that setting in the state. Otherwise its nodes are created again."
  }
}
