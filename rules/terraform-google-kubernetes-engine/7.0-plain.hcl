module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "7.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v7.0.md"

rule "pool-addresses" {
  why       = "Node pools are now kept by their names, not their positions."
  inside    = "node_pools.*"
  otherwise = "Before the apply, move each `google_container_node_pool.pools[POSITION]` in the state to `[\"NAME\"]`, with the name of its pool. Otherwise every node pool is destroyed."

  moved {
    from      = "google_container_node_pool.pools[${key}]"
    to        = "google_container_node_pool.pools[\"${old.name}\"]"
    otherwise = "Before the apply, move each `google_container_node_pool.pools[POSITION]` in the state to `[\"NAME\"]`, with the name of its pool. Otherwise every node pool is destroyed."
  }
}

rule "default-pool-address" {
  why = "Node pools are now kept by their names, not their positions."

  moved {
    from      = "google_container_node_pool.pools[0]"
    to        = "google_container_node_pool.pools[\"default-node-pool\"]"
    when      = !written(old.node_pools)
    otherwise = "Before the apply, move each `google_container_node_pool.pools[POSITION]` in the state to `[\"NAME\"]`, with the name of its pool. Otherwise every node pool is destroyed."
  }
}

rule "node-version" {
  since  = "7.1.0"
  why    = "A node pool's version no longer defaults to `node_version`, but to that of the control plane."
  effect = "disrupts"

  advise {
    set         = "node_version"
    when        = old.node_version != ""
    stays_valid = true
    remedy      = "Give each pool without `auto_upgrade` this value as its `version`. Otherwise its nodes are upgraded."
  }
}
