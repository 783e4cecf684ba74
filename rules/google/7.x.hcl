# The releases from 7.34 to 7.46, from the source of each. No build of them was run.
provider = "hashicorp/google"
also     = "google-beta"
guide    = "https://github.com/hashicorp/terraform-provider-google/releases"

rule "speex-encoding" {
  resource = "google_dialogflow_conversation_profile"
  since    = "7.34.0"
  why      = "The provider had misspelt `AUDIO_ENCODING_SPEEX_WITH_HEADER_BYTE`."

  respell {
    paths   = "stt_config.audio_encoding"
    renamed = { AUDIOENCODING_SPEEX_WITH_HEADER_BYTE = "AUDIO_ENCODING_SPEEX_WITH_HEADER_BYTE" }
  }
}

rule "sensitive-restore-keys" {
  resource = "google_backup_dr_restore_workload"
  since    = "7.34.0"
  why      = "The encryption keys of a restore are now sensitive."
  effect   = "none"

  advise {
    read = [
      "compute_instance_restore_properties.{disks.disk,instance}_encryption_key.{raw,rsa_encrypted}_key",
      "disk_restore_properties.disk_encryption_key.{raw,rsa_encrypted}_key",
    ]
    stays_valid = true
    remedy      = "A root module's output that has one needs `sensitive = true`."
  }
}

rule "sensitive-image-key" {
  resource   = "google_compute_machine_image"
  since      = "7.34.0"
  checked_in = "7.34.0"
  why        = "A machine image's `raw_key` is now sensitive."
  effect     = "none"

  advise {
    read        = "machine_image_encryption_key.raw_key"
    stays_valid = true
    remedy      = "A root module's output that has it needs `sensitive = true`."
  }
}

rule "cluster-director-network" {
  resource = "google_hypercomputecluster_cluster"
  since    = "7.36.0"
  why      = "A Cluster Director cluster must have `network_resources`."
  effect   = "none"

  advise {
    unset  = "network_resources"
    remedy = "Add the block, with the network that is in the state."
  }
}

rule "commitment-reservations" {
  resource = "google_compute_region_commitment"
  since    = "7.37.0"
  until    = "7.41.0"
  why      = "Before 7.41, a commitment is replaced for its `existing_reservations`, which older releases did not keep in the state."
  effect   = "replaces"

  advise {
    set            = "existing_reservations"
    unless_ignored = "existing_reservations"
    stays_valid    = true
    remedy         = "Aim at 7.41 or later."
  }
}

rule "security-policy-changes" {
  resource = "google_compute_security_policy"
  since    = "7.37.0"
  until    = "7.42.0"
  why      = "Before 7.42, a plan misses some changes to a security policy's rules."
  effect   = "none"

  advise {
    set         = "rule"
    stays_valid = true
    remedy      = "Aim at 7.42 or later."
  }
}

rule "probe-header-port" {
  resource      = "google_cloud_run_v2_worker_pool"
  data          = "google_cloud_run_v2_worker_pool"
  since         = "7.37.0"
  stage         = "cleanup"
  required_from = "8.0.0"
  why           = "The header of a worker pool's probe has a `name`, and no `port`."

  remove {
    arguments = "template.containers.{liveness,startup}_probe.http_get.http_headers.port"
    reason    = "Cloud Run never supported it"
  }
}

rule "compliance-parent" {
  resource = "google_cloud_security_compliance_{cloud_control,framework,framework_deployment}"
  since    = "7.37.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "Compliance Manager's `organization` is deprecated in favour of `parent`."
  risk     = "A change of `parent` replaces the resource. A refresh fills it in from the organization, so the plan should show no change."

  rename "organization" {
    to    = "parent"
    value = "organizations/${old}"
  }

  redirect "organization" {
    to = trimprefix(new.parent, "organizations/")
  }

  keeps {
    equal = "organizations/${old.organization}" == new.parent
  }
}

rule "agent-gateway-protocols" {
  resource   = "google_network_services_agent_gateway"
  since      = "7.37.0"
  checked_in = "7.37.0"
  stage      = "cleanup"
  why        = "An agent gateway's `protocols` is deprecated."

  gone {
    paths  = "protocols"
    remedy = "Delete the argument. That updates the gateway in place."
  }
}

rule "sensitive-workforce-secrets" {
  resource = "google_iam_workforce_pool_provider{,_scim_token}"
  since    = "7.38.0"
  why      = "A SCIM token's `security_token`, and the secrets of a workforce provider's clients for attributes, are now sensitive."
  effect   = "none"

  advise {
    read        = ["security_token", "{extended,extra}_attributes_oauth2_client.client_secret.value.plain_text"]
    stays_valid = true
    remedy      = "A root module's output that has one needs `sensitive = true`."
  }
}

rule "directory-mode" {
  resource = "google_sql_database_instance"
  since    = "7.38.0"
  why      = "The `mode` of a SQL instance's Active Directory is new, and read back. A plan clears any that the service reports."
  effect   = "changes_in_place"
  adds     = ["settings.active_directory_config.mode"]

  advise {
    unset       = "settings.active_directory_config.mode"
    stays_valid = true
    remedy      = "If the plan takes it away, set it to the value that is in the state."
  }
}

rule "cache-admission" {
  resource = "google_storage_anywhere_cache"
  since    = "7.40.0"
  stage    = "cleanup"
  why      = "A cache's `admission_policy` is deprecated."
  differs  = "admission_policy"

  remove {
    arguments = "admission_policy"
    reason    = "every cache now admits an object on the first miss"
  }
}

rule "app-engine-apis" {
  resource = "google_app_engine_standard_app_version"
  since    = "7.40.0"
  why      = "A change to `app_engine_apis` now replaces the version."
  effect   = "none"

  advise {
    set         = "app_engine_apis"
    stays_valid = true
    remedy      = "Give the version a new `version_id` when you change it."
  }
}

rule "dataproc-confidential" {
  resource = "google_dataproc_cluster"
  since    = "7.41.0"
  stage    = "cleanup"
  why      = "A Dataproc cluster's `enable_confidential_compute` is deprecated."

  gone {
    paths  = "cluster_config.gce_cluster_config.confidential_instance_config.enable_confidential_compute"
    remedy = "Set `confidential_instance_type` when you next rebuild the cluster. A change to either replaces it."
  }
}

rule "vertex-schedule" {
  resource   = "google_vertex_ai_schedule"
  since      = "7.42.0"
  until      = "8.0.0"
  checked_in = "7.45.0"
  stage      = "cleanup"
  why        = "`google_vertex_ai_schedule` is a duplicate of `google_colab_schedule`."
  effect     = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Change the type. Then run `terraform state rm` on the old address, and import the same id at the new one. A paused schedule needs `desired_state = \"PAUSED\"`."
  }
}

rule "enforcement-modes" {
  resource = "google_cloud_security_compliance_framework"
  since    = "7.44.0"
  why      = "A framework's `supported_enforcement_modes` is now a set."

  change_type {
    paths = "supported_enforcement_modes"
    to    = "set"
  }
}

rule "iap-unset-7" {
  resource = "google_compute_backend_service"
  since    = "7.46.0"
  until    = "7.46.1"
  why      = "In 7.46.0, every plan updates a backend service that has IAP settings but no `iap` block."
  effect   = "changes_in_place"

  advise {
    unset       = "iap"
    stays_valid = true
    remedy      = "Aim at 7.46.1 or later."
  }
}

rule "iap-client-id" {
  resource = "google_compute_backend_service"
  since    = "7.46.0"
  why      = "A backend service's `oauth2_client_id` is now sensitive, and no longer read back."
  effect   = "none"

  advise {
    read    = "iap.oauth2_client_id"
    outcome = "note"
    remedy  = "Use the expression that it is set to, or give a root module's output that has it `sensitive = true`."
  }
}

rule "iap-client-lookup" {
  data   = "google_compute_backend_service"
  since  = "7.46.0"
  why    = "The provider no longer reads a backend service's `oauth2_client_id`, so the data source gives an empty one. The guide leaves this out."
  effect = "changes_access"

  advise {
    read        = "iap.oauth2_client_id"
    stays_valid = true
    remedy      = "Pass the client's id in a variable."
  }
}

rule "beyondcorp-apps" {
  resource = "google_beyondcorp_app_{connection,connector,gateway}"
  data     = "google_beyondcorp_app_{connection,connector,gateway}"
  since    = "7.46.0"
  until    = "8.0.0"
  stage    = "cleanup"
  why      = "BeyondCorp's app connectors give way to security gateways."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Serve the application through a `google_beyondcorp_security_gateway` and a `google_beyondcorp_security_gateway_application`."
  }
}
