# What was deprecated in the course of 7.x. Checked against the build of 7.33.0.
provider = "hashicorp/google"
also     = "google-beta"
since    = "7.33.0"
guide    = "https://github.com/hashicorp/terraform-provider-google/blob/v7.33.0/CHANGELOG.md"

rule "cluster-tier" {
  resource = "google_container_cluster"
  stage    = "cleanup"
  why      = "A cluster's `enterprise_config` is deprecated, since GKE has no tiers any more."
  differs  = "enterprise_config"

  remove {
    arguments = "enterprise_config"
    reason    = "every cluster now has the features of the Enterprise tier"
  }
}

rule "worker-pool-audiences" {
  resource = "google_cloud_run_v2_worker_pool"
  stage    = "cleanup"
  why      = "A worker pool's `custom_audiences` is deprecated."

  gone {
    paths  = "custom_audiences"
    remedy = "Delete it: a worker pool takes no requests, so it has no audience."
  }
}

rule "account-key-mac" {
  resource = "google_public_ca_external_account_key"
  stage    = "cleanup"
  why      = "An external account key's `b64_mac_key` and `b64url_mac_key` are deprecated."

  gone {
    paths  = "b64{,url}_mac_key"
    remedy = "Read `mac_key`, and check which encoding your ACME client expects."
  }
}

rule "findings-catalog" {
  resource = "google_data_loss_prevention_job_trigger"
  stage    = "cleanup"
  why      = "Publishing findings to Data Catalog is deprecated."

  gone {
    paths  = "inspect_job.actions.publish_findings_to_cloud_data_catalog"
    remedy = "Write `publish_findings_to_dataplex_catalog`, once those who read the findings look in Dataplex."
  }
}

rule "authz-principals" {
  resource = "google_network_security_authz_policy"
  stage    = "cleanup"
  why      = "Matching a principal directly in `principals` is deprecated."

  gone {
    paths  = "http_rules.from.{,not_}sources.principals.{contains,exact,ignore_case,prefix,suffix}"
    remedy = "Move it into a `principal` block inside `principals`."
  }
}

rule "service-binding" {
  resource = "google_network_services_service_binding"
  stage    = "cleanup"
  why      = "Cloud Service Mesh is dropping its link to Service Directory."

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Give the backend service a network endpoint group in place of the binding."
  }
}

rule "pubsub-lite" {
  resource = "google_pubsub_lite_{reservation,subscription,topic}"
  stage    = "cleanup"
  why      = "Google is shutting down Pub/Sub Lite."

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Move to `google_pubsub_topic` and `google_pubsub_subscription`, which need no reservation."
  }
}
