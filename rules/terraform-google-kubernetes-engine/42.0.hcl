module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "42.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

steps = "The module now sets more of what it left to GKE, to GKE's defaults. If you changed such a setting outside Terraform, the plan takes that back, so set its input first."

rule "defaults-42" {
  why = "The module now sets the default compute class and the automatic monitoring of applications to off, as GKE does by default."

  differs = [
    "{,module.gke.}google_container_cluster.primary.cluster_autoscaling.default_compute_class_enabled",
    "{,module.gke.}google_container_cluster.primary.monitoring_config.managed_prometheus.auto_monitoring_config",
  ]
}
