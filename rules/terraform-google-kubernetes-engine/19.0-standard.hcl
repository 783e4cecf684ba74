module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "19.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v19.0.md"

rule "pool-node-metadata" {
  why       = "A node pool's `node_metadata` now takes the provider's new names."
  inside    = "node_pools.*"
  otherwise = "In `node_metadata`, write `GKE_METADATA` for `GKE_METADATA_SERVER`, and `GCE_METADATA` for `EXPOSE`. Give each pool the `image_type` that the state shows."

  respell {
    paths   = "node_metadata"
    renamed = { GKE_METADATA_SERVER = "GKE_METADATA", EXPOSE = "GCE_METADATA" }
  }
}

rule "image-type" {
  why       = "A node pool's `image_type` now defaults to `COS_CONTAINERD`."
  effect    = "disrupts"
  inside    = "node_pools.*"
  otherwise = "In `node_metadata`, write `GKE_METADATA` for `GKE_METADATA_SERVER`, and `GCE_METADATA` for `EXPOSE`. Give each pool the `image_type` that the state shows."

  advise {
    unset       = "image_type"
    stays_valid = true
    remedy      = "Set the `image_type` that the state shows. If that is `COS`, which GKE 1.24 no longer has, the new default creates every node again."
  }
}

rule "default-pool-image-type" {
  why    = "The default node pool now has the image `COS_CONTAINERD`."
  effect = "disrupts"

  advise {
    unset       = "node_pools"
    stays_valid = true
    remedy      = "List the pool `default-node-pool` in it. Set the `image_type` that the state shows. If that is `COS`, which GKE 1.24 no longer has, the new default creates every node again."
  }
}
