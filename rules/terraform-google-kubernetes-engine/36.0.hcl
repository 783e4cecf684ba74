module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "36.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v36.0.md"

rule "first-pool-36" {
  why = "The cluster's own default pool gets more settings. The module ignores changes to it, so they concern only new clusters."

  differs = "{,module.gke.}google_container_cluster.primary.node_pool"
}

rule "service-usage" {
  why = "With image streaming, the nodes' service account may now use the services of the registry's project, which streaming needs."

  differs = "{,module.gke.}google_project_iam_member.cluster_service_account_service_usage_consumer"
}
