module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "22.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "gvnic" {
  why    = "The module ignored `enable_gvnic` in a node pool, and now applies it."
  effect = "replaces"

  advise {
    set         = "node_pools"
    matching    = "enable_gvnic"
    stays_valid = true
    remedy      = "Delete `enable_gvnic` from each pool that does not have that setting in the state. Otherwise the pool is replaced."
  }
}
