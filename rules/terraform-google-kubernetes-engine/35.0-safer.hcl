module = "terraform-google-modules/kubernetes-engine/google//modules/safer-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "35.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v35.0.md"

rule "safer-prometheus-off" {
  why    = "`monitoring_enable_managed_prometheus = false` now has the module set all of monitoring, with no components. Null does what false did."
  effect = "disrupts"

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

  pin "monitoring_enable_managed_prometheus" { value = null }
}

rule "safer-dns-endpoint" {
  why    = "Releases 35 and 36 open the DNS endpoint of the control plane to traffic from outside, since the module deploys through the private endpoint."
  effect = "changes_access"
  until  = "37.0.0"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Go on to release 37, which leaves the endpoint as it is. Otherwise anyone with the IAM permission reaches the control plane, whatever `master_authorized_networks` says."
  }
}
