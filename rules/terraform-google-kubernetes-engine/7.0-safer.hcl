module = "terraform-google-modules/kubernetes-engine/google//modules/safer-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "7.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v7.0.md"

rule "safer-pool-addresses" {
  why       = "Node pools are now kept by their names, not their positions."
  inside    = "node_pools.*"
  otherwise = "Before the apply, move each `module.gke.google_container_node_pool.pools[POSITION]` in the state to `[\"NAME\"]`, with the name of its pool. Otherwise every node pool is destroyed."

  moved {
    from      = "module.gke.google_container_node_pool.pools[${key}]"
    to        = "module.gke.google_container_node_pool.pools[\"${old.name}\"]"
    otherwise = "Before the apply, move each `module.gke.google_container_node_pool.pools[POSITION]` in the state to `[\"NAME\"]`, with the name of its pool. Otherwise every node pool is destroyed."
  }
}

rule "safer-default-pool-address" {
  why = "Node pools are now kept by their names, not their positions."

  moved {
    from      = "module.gke.google_container_node_pool.pools[0]"
    to        = "module.gke.google_container_node_pool.pools[\"default-node-pool\"]"
    when      = !written(old.node_pools)
    otherwise = "Before the apply, move each `module.gke.google_container_node_pool.pools[POSITION]` in the state to `[\"NAME\"]`, with the name of its pool. Otherwise every node pool is destroyed."
  }
}
