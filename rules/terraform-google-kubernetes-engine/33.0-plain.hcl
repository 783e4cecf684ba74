module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "33.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v33.0.md"

rule "observability-relay" {
  why = "The mode of the relay for Dataplane V2 is now the switch `monitoring_enable_observability_relay`."

  remove {
    arguments = "monitoring_observability_metrics_relay_mode"
    values    = ["DISABLED"]
    reason    = "the relay is off by default"
  }

  rewrite {
    takes     = "monitoring_observability_metrics_relay_mode"
    only_if   = old.monitoring_observability_metrics_relay_mode == "INTERNAL_VPC_LB"
    otherwise = "Set `monitoring_enable_observability_relay` in its place. The switch cannot ask for an external load balancer."

    write {
      monitoring_enable_observability_relay = true
    }
  }

  differs = "google_container_cluster.primary.monitoring_config.advanced_datapath_observability_config.relay_mode"
}
