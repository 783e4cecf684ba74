module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "35.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v35.0.md"

steps = "The module now sets more of what it left to GKE, to GKE's defaults. If you changed such a setting outside Terraform, the plan takes that back, so set its input first."

rule "first-pool-35" {
  why = "The cluster's own default pool gets more settings. The module ignores changes to it, so they concern only new clusters."

  differs = "{,module.gke.}google_container_cluster.primary.node_pool"
}

rule "defaults-35" {
  why = "The module now sets image streaming to off for new pools, and the DNS endpoint to closed, as GKE does by default."

  differs = [
    "{,module.gke.}google_container_cluster.primary.node_pool_defaults",
    "{,module.gke.}google_container_cluster.primary.control_plane_endpoints_config",
  ]
}
