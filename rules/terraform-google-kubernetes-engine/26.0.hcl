module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "26.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v26.0.md"

rule "provisioners" {
  why = "The module has had no provisioners since 21."

  remove {
    arguments = "skip_provisioners"
    reason    = "it had no effect"
  }
}

rule "surge-strategy" {
  why = "A node pool now names the strategy by which it was upgraded already."

  differs = "{,module.gke.}google_container_node_pool.*.upgrade_settings.strategy"
}

rule "account-member" {
  since = "26.1.0"
  why   = "The grants name the same service account, through the provider's attribute `member`."

  differs = "{,module.gke.}google_project_iam_member.cluster_service_account-{log_writer,metric_writer,monitoring_viewer,resourceMetadata-writer}.member"
}
