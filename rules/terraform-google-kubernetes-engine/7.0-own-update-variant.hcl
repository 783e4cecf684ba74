module = "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private}-cluster-update-variant"
name   = "terraform-google-kubernetes-engine"
since  = "7.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v7.0.md"

rule "pool-name-addresses" {
  why       = "The random names of node pools are now kept by the pools' names, not their positions."
  inside    = "node_pools.*"
  otherwise = "Before the apply, move each `random_id.name[POSITION]` in the state to `[\"NAME\"]`, with the name of its pool. Otherwise every node pool is destroyed."

  moved {
    from      = "random_id.name[${key}]"
    to        = "random_id.name[\"${old.name}\"]"
    otherwise = "Before the apply, move each `random_id.name[POSITION]` in the state to `[\"NAME\"]`, with the name of its pool. Otherwise every node pool is destroyed."
  }
}

rule "default-pool-name-address" {
  why = "The random names of node pools are now kept by the pools' names, not their positions."

  moved {
    from      = "random_id.name[0]"
    to        = "random_id.name[\"default-node-pool\"]"
    when      = !written(old.node_pools)
    otherwise = "Before the apply, move each `random_id.name[POSITION]` in the state to `[\"NAME\"]`, with the name of its pool. Otherwise every node pool is destroyed."
  }
}
