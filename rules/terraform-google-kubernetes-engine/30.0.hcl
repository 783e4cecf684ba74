module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "30.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v30.0.md"

steps = [
  "The module now sets more of what it left to GKE, to GKE's defaults. If you changed such a setting outside Terraform, the plan takes that back, so set its input first.",
  "The nodes' role is replaced by `container.defaultNodeServiceAccount`. If the nodes pull images from your own registry, check that `grant_registry_access` or another grant lets them.",
]

rule "first-pool-30" {
  why = "The cluster's own default pool gets more settings. The module ignores changes to it, so they concern only new clusters."

  differs = "{,module.gke.}google_container_cluster.primary.node_pool"
}

rule "defaults-30" {
  why = "The module now sets the IP stack to IPv4, autoscaling to `BALANCED`, and TPUs and the metrics of Dataplane V2 to off, as GKE does by default."

  differs = [
    "{,module.gke.}google_container_cluster.primary.ip_allocation_policy.stack_type",
    "{,module.gke.}google_container_cluster.primary.cluster_autoscaling.autoscaling_profile",
    "{,module.gke.}google_container_cluster.primary.enable_tpu",
    "{,module.gke.}google_container_cluster.primary.monitoring_config.advanced_datapath_observability_config",
  ]
}

rule "default-node-role" {
  why = "The nodes' service account gets `container.defaultNodeServiceAccount`, in place of the deprecated `container.nodeServiceAccount`."

  differs = "{,module.gke.}google_project_iam_member.cluster_service_account-nodeService_account.role"
}
