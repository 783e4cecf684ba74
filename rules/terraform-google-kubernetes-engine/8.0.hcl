module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "8.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v8.0.md"

steps = "The module now sets more of what it left to GKE, to GKE's defaults. If you changed such a setting outside Terraform, the plan takes that back, so set its input first."

rule "pods-per-node" {
  why = "The module now sets the number of pods on a node to 110, and the DNS cache to off, as GKE does by default."

  differs = [
    "{,module.gke.}google_container_cluster.primary.default_max_pods_per_node",
    "{,module.gke.}google_container_cluster.primary.addons_config.dns_cache_config",
    "{,module.gke.}google_container_cluster.primary.cluster_autoscaling.autoscaling_profile",
  ]
}

rule "metadata-writer" {
  since = "8.1.0"
  why   = "The nodes' service account may now write resource metadata for monitoring."

  differs = "{,module.gke.}google_project_iam_member.cluster_service_account-resourceMetadata-writer"
}
