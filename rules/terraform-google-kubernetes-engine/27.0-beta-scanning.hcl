module = [
  "terraform-google-modules/kubernetes-engine/google//modules/{beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "27.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "workload-audit" {
  why    = "The module now switches the audit of workloads' configuration off by default."
  effect = "changes_in_place"

  advise {
    unset       = "workload_config_audit_mode"
    stays_valid = true
    remedy      = "If the cluster has the audit on, keep it with `workload_config_audit_mode = \"BASIC\"`. The safer cluster has that input from release 29 on."
  }

  differs = "{,module.gke.}google_container_cluster.primary.protect_config"
}
