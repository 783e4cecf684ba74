module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "21.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v21.0.md"

rule "own-cpu-platform" {
  why    = "Each node pool now gets its own `min_cpu_platform`, where all got that of the first."
  effect = "replaces"

  advise {
    set         = "node_pools"
    matching    = "min_cpu_platform"
    stays_valid = true
    remedy      = "Give each pool the `min_cpu_platform` that the state shows. Otherwise it is replaced."
  }
}

rule "image-streaming" {
  why    = "The module ignored `enable_gcfs` in a node pool, and now applies it."
  effect = "disrupts"

  advise {
    set         = "node_pools"
    matching    = "enable_gcfs"
    stays_valid = true
    remedy      = "Delete `enable_gcfs` from each pool that does not have that setting in the state. Otherwise its nodes are created again."
  }
}
