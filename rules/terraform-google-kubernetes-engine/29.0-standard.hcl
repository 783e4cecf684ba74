module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "29.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v29.0.md"

rule "monitoring-with-logging" {
  why    = "A call that lists only the components for logging now sets monitoring too: no components, and no managed Prometheus."
  effect = "disrupts"

  advise {
    set         = "logging_enabled_components"
    when        = length(old.logging_enabled_components) > 0 && !written(old.monitoring_enabled_components)
    stays_valid = true
    remedy      = "Set `monitoring_enabled_components` and `monitoring_enable_managed_prometheus` to what the state shows."
  }
}

rule "managed-prometheus" {
  why    = "A call that lists the components for monitoring now switches managed Prometheus off by default. It left that to GKE."
  effect = "disrupts"

  advise {
    unset       = "monitoring_enable_managed_prometheus"
    when        = written(old.monitoring_enabled_components) && length(old.monitoring_enabled_components) > 0
    stays_valid = true
    remedy      = "Set it to what the state shows in `managed_prometheus`. GKE switches it on for a cluster that was created at 1.27 or later."
  }
}
