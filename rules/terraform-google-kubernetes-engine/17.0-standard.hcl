module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "17.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "cpu-platform" {
  since  = "17.2.0"
  why    = "The module ignored `min_cpu_platform` in a node pool. It now gives that of the first pool to all of them."
  effect = "replaces"

  advise {
    set         = "node_pools"
    matching    = "min_cpu_platform"
    stays_valid = true
    remedy      = "Delete `min_cpu_platform` from each pool that does not have that setting in the state. Otherwise the pool is replaced."
  }
}
