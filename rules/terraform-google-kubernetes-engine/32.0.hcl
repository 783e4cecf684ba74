module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "32.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

steps = "The module now sets more of what it left to GKE, to GKE's defaults. If you changed such a setting outside Terraform, the plan takes that back, so set its input first."

rule "first-pool-32" {
  why = "The cluster's own default pool gets more settings. The module ignores changes to it, so they concern only new clusters."

  differs = "{,module.gke.}google_container_cluster.primary.node_pool"
}

rule "defaults-32" {
  why = "The module now sets the visibility of traffic within a node to off, and an Autopilot cluster's backup agent and Workload Identity, as GKE does by default."

  differs = [
    "{,module.gke.}google_container_cluster.primary.enable_intranode_visibility",
    "{,module.gke.}google_container_cluster.primary.addons_config.gke_backup_agent_config",
  ]
}

rule "account-suffix" {
  why = "The module draws a suffix for the name of the service account only if it needs one."

  differs = "{,module.gke.}random_string.cluster_service_account_suffix"
}
