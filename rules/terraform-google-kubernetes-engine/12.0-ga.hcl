module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/private-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "12.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v12.0.md"

rule "workload-identity" {
  why    = "Workload Identity is now on by default, and pods get its metadata server in place of the credentials of their node."
  effect = "changes_access"

  pin "identity_namespace" { value = null }

  pin "node_metadata" { value = "UNSPECIFIED" }
}

rule "shielded-nodes" {
  why    = "Shielded nodes are now on by default, and switching them creates every node again."
  effect = "disrupts"

  pin "enable_shielded_nodes" { value = false }
}

rule "pool-locations" {
  why    = "The module ignored `node_locations` in a node pool, and now applies it."
  effect = "disrupts"

  advise {
    set         = "node_pools"
    matching    = "node_locations"
    stays_valid = true
    remedy      = "Delete `node_locations` from each pool that does not have that setting in the state. Otherwise its nodes are created again."
  }
}
