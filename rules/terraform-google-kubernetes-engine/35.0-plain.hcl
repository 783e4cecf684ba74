module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "35.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v35.0.md"

rule "prometheus-off" {
  why = "`monitoring_enable_managed_prometheus = false` now has the module set all of monitoring, with no components. Null does what false did."

  remove {
    arguments = "monitoring_enable_managed_prometheus"
    values    = [false]
    reason    = "leaving it out now does what false did"
  }

  rewrite {
    takes = "monitoring_enable_managed_prometheus"
    when  = written(old.monitoring_enable_managed_prometheus) && !is_literal(old.monitoring_enable_managed_prometheus)

    write {
      monitoring_enable_managed_prometheus = old.monitoring_enable_managed_prometheus ? true : null
    }
  }
}
