module = "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster"
name   = "terraform-google-kubernetes-engine"
since  = "25.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v25.0.md"

rule "autopilot-account" {
  why    = "The nodes now get the module's service account. They ran as Compute Engine's default one, whatever the call said."
  effect = "changes_access"

  advise {
    declared    = true
    when        = coalesce(old.create_service_account, true) || coalesce(old.service_account, "") != ""
    stays_valid = true
    remedy      = "To keep that, set `create_service_account = false` and no `service_account`, which deletes the account that the module made. Otherwise give the new account access to your images."
  }
}

rule "autopilot-monitoring" {
  why = "The module leaves an Autopilot cluster's logging, monitoring and datapath to GKE."

  remove {
    arguments = ["monitoring_enable_managed_prometheus", "{logging,monitoring}_service", "datapath_provider"]
    reason    = "the cluster keeps what it has"
  }

  differs = "google_container_cluster.primary.{monitoring_config,logging_service,monitoring_service,datapath_provider}"
}
