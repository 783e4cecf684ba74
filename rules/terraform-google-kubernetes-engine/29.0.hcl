module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "29.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v29.0.md"

steps = [
  "The service account that the module makes gets GKE's role for nodes. It loses `logging.logWriter`, `monitoring.metricWriter`, `monitoring.viewer` and `stackdriver.resourceMetadata.writer`, of which 31.1 gives the second and the last back. If anything but the nodes uses the account, grant it what it needs.",
  "To destroy or replace the cluster from now on, first apply `deletion_protection = false`.",
]

rule "security-posture" {
  why    = "The module now switches the security posture dashboard off by default. Null keeps what the cluster has."
  effect = "changes_in_place"

  pin "security_posture_mode" { value = null }

  differs = "{,module.gke.}google_container_cluster.primary.security_posture_config"
}

rule "deletion-protection" {
  why = "The cluster is now protected from deletion by default, as in version 5 of the provider."

  differs = "{,module.gke.}google_container_cluster.primary.deletion_protection"
}

rule "node-roles" {
  why    = "The nodes' service account gets GKE's role for nodes, in place of four roles for logging and monitoring."
  effect = "changes_access"

  advise {
    declared    = true
    when        = coalesce(old.create_service_account, true) && coalesce(old.compute_engine_service_account, "") == "" && (shows(old.identity_namespace, null, "null") || shows(old.node_metadata, "UNSPECIFIED", "GCE_METADATA", "EXPOSE"))
    stays_valid = true
    remedy      = "Pods here may act as the nodes' account. If they read metrics, grant it `roles/monitoring.viewer` yourself."
  }

  differs = "{,module.gke.}google_project_iam_member.cluster_service_account-{log_writer,metric_writer,monitoring_viewer,resourceMetadata-writer,nodeService_account}"
}
