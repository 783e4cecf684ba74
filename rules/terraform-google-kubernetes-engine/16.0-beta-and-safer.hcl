module = "terraform-google-modules/kubernetes-engine/google//modules/{beta-private,beta-public,safer}-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "16.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v16.0.md"

rule "beta-pod-range" {
  since  = "16.1.1"
  why    = "The module ignored `pod_range` in a node pool, and now applies it."
  effect = "replaces"

  advise {
    set         = "node_pools"
    matching    = "pod_range"
    stays_valid = true
    remedy      = "Delete `pod_range` from each pool that does not have that setting in the state. Otherwise the pool is replaced."
  }
}
