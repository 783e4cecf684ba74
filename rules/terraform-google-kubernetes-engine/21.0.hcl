module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "21.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v21.0.md"

steps = "The module now sets more of what it left to GKE, to GKE's defaults. If you changed such a setting outside Terraform, the plan takes that back, so set its input first."

rule "first-pool-21" {
  why = "The cluster's own default pool gets more settings. The module ignores changes to it, so they concern only new clusters."

  differs = "{,module.gke.}google_container_cluster.primary.node_pool"
}

rule "no-scripts" {
  why = "The module runs no more scripts."

  remove {
    arguments = ["gcloud_upgrade", "impersonate_service_account"]
    reason    = "only the scripts used it"
  }

  differs = ["{,module.gke.}module.gcloud_delete_default_kube_dns_configmap", "output.name"]
}

rule "autopilot-encryption" {
  since = "21.1.0"
  why   = "The module now sets the encryption of an Autopilot cluster's secrets to off, as GKE does by default."

  differs = "{,module.gke.}google_container_cluster.primary.database_encryption"
}

rule "upgraded-pool-version" {
  since = "21.2.0"
  why   = "A node pool that upgrades itself by default no longer asks for a version, and keeps the one that it has."

  differs = "{,module.gke.}google_container_node_pool.*.version"
}
