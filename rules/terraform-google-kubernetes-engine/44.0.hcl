module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "44.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "first-pool-44" {
  why = "The cluster's own default pool gets more settings. The module ignores changes to it, so they concern only new clusters."

  differs = "{,module.gke.}google_container_cluster.primary.node_pool"
}

rule "account-description" {
  why = "The service account's display name becomes its description, and the grants name it through the provider's attribute `member`."

  differs = [
    "{,module.gke.}google_service_account.cluster_service_account.{display_name,description}",
    "{,module.gke.}google_project_iam_member.{cluster_service_account_gcr,cluster_service_account_artifact_registry,cluster_service_account_service_usage_consumer,service_agent}.member",
  ]
}
