# What is deprecated in 7.33.0, checked against its build. Each `since` is the first tag whose source deprecates it, or a part of it.
provider = "hashicorp/google"
also     = "google-beta"
guide    = "https://github.com/hashicorp/terraform-provider-google/releases"

rule "run-unsupported" {
  resource = "google_cloud_run_service"
  since    = "3.0.0"
  stage    = "cleanup"
  why      = "A container's `working_dir` and `env_from` are deprecated, since Cloud Run does not support them."

  gone {
    paths  = "template.spec.containers.{env_from,working_dir}"
    remedy = "Set the folder in the image, and list each variable in an `env` block."
  }
}

rule "subnetwork-fingerprint" {
  resource = "google_compute_subnetwork"
  since    = "3.2.0"
  stage    = "cleanup"
  why      = "A subnetwork's `fingerprint` is deprecated, and empty."

  gone {
    paths  = "fingerprint"
    remedy = "Stop reading it. The provider fetches the fingerprint itself where it needs one."
  }
}

rule "ciphertext-lookup" {
  data   = "google_kms_secret_ciphertext"
  since  = "3.4.0"
  stage  = "cleanup"
  why    = "This data source is deprecated, since it gives another ciphertext in every plan."
  effect = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Use the resource `google_kms_secret_ciphertext`, which has the same arguments."
  }
}

rule "firewall-logging" {
  resource = "google_compute_firewall"
  since    = "3.33.0"
  stage    = "cleanup"
  why      = "A firewall rule's `enable_logging` is deprecated. Logging is on where there is a `log_config`."

  remove {
    arguments = "enable_logging"
    only_if   = old.log_config
    reason    = "`log_config` switches logging on"
  }

  rewrite {
    takes = "enable_logging"

    write {
      log_config {
        _when    = old.enable_logging
        metadata = "INCLUDE_ALL_METADATA"
      }
    }
  }

  redirect "enable_logging" {
    to = length(new.log_config) > 0
  }

  keeps {
    equal = (
      coalesce(old.log_config.metadata, old.enable_logging == true ? "INCLUDE_ALL_METADATA" : null) ==
      new.log_config.metadata
    )
  }
}

rule "bigtable-instance-type" {
  resource = "google_bigtable_instance"
  since    = "3.40.0"
  stage    = "cleanup"
  why      = "A Bigtable instance's `instance_type` is deprecated, since all instances become `PRODUCTION`."

  remove {
    arguments = "instance_type"
    values    = ["PRODUCTION"]
    reason    = "that is the default"
    otherwise = "Deleting it upgrades a development instance for good. Give its cluster `num_nodes` when you do."
  }
}

rule "bigtable-max-age" {
  resource = "google_bigtable_gc_policy"
  since    = "3.52.0"
  stage    = "cleanup"
  why      = "A garbage collection policy's `days` is deprecated in favour of `duration`."

  gone {
    paths  = "max_age.days"
    remedy = "Write `duration` in hours, such as `\"168h\"` for 7 days, and check that the plan does not replace the policy."
  }
}

rule "filestore-location" {
  resource = "google_filestore_instance"
  since    = "4.4.0"
  stage    = "cleanup"
  why      = "A Filestore instance's `zone` is deprecated in favour of `location`."
  effect   = "none"
  risk     = "A change of `location` replaces the instance. The provider copies the zone into it in the state, so the plan should show no change."
  differs  = ["location", "zone"]

  rename "zone" {
    to = "location"
  }
}

rule "binary-authorization-mode" {
  resource = "google_container_cluster"
  since    = "4.29.0"
  stage    = "cleanup"
  why      = "`enabled` is deprecated in `binary_authorization`, in favour of `evaluation_mode`."
  steps    = "The cluster shows one update in place, which names the mode that it is in already."

  rewrite "binary_authorization" {
    takes = "enabled"

    write {
      evaluation_mode = old.enabled ? "PROJECT_SINGLETON_POLICY_ENFORCE" : "DISABLED"
    }
  }

  keeps "binary_authorization" {
    equal = (
      (old.enabled == null ? old.evaluation_mode : old.enabled ? "PROJECT_SINGLETON_POLICY_ENFORCE" : "DISABLED") ==
      new.evaluation_mode
    )
  }
}

rule "certificate-pem" {
  resource = "google_certificate_manager_certificate"
  since    = "4.39.0"
  stage    = "cleanup"
  why      = "A certificate's `certificate_pem` and `private_key_pem` are deprecated."

  gone {
    paths  = "self_managed.{certificate_pem,private_key_pem}"
    remedy = "Write `pem_certificate` and `pem_private_key` when you next renew it, and check whether the plan replaces the certificate."
  }
}

rule "mesh-management" {
  resource = "google_gke_hub_feature_membership"
  since    = "4.80.0"
  stage    = "cleanup"
  why      = "A mesh's `control_plane` is deprecated."

  gone {
    paths  = "mesh.control_plane"
    remedy = "Set `management`. `MANAGEMENT_AUTOMATIC` also has Google manage the data plane."
  }
}

rule "partition-filter" {
  resource = "google_bigquery_table"
  since    = "5.3.0"
  stage    = "cleanup"
  why      = "`require_partition_filter` is deprecated in `time_partitioning`, and belongs to the table itself."
  steps    = "A table that requires a partition filter shows one update in place, which moves the setting."

  rewrite {
    takes = "time_partitioning.require_partition_filter"

    write {
      require_partition_filter = old.time_partitioning.require_partition_filter
    }
  }

  keeps {
    equal = (
      (old.require_partition_filter == true || old.time_partitioning.require_partition_filter == true) ==
      new.require_partition_filter
    )
  }
}

rule "spanner-data-boost" {
  resource = "google_bigquery_connection"
  since    = "5.4.0"
  stage    = "cleanup"
  why      = "A Spanner connection's `use_serverless_analytics` is deprecated."

  gone {
    paths  = "cloud_spanner.use_serverless_analytics"
    remedy = "Set `use_data_boost`, together with `use_parallelism`."
  }
}

rule "notebooks" {
  resource = ["google_notebooks_{environment,instance,runtime}", "google_notebooks_{instance,runtime}_iam_{binding,member,policy}"]
  data     = "google_notebooks_{instance,runtime}_iam_policy"
  since    = "5.17.0"
  until    = "8.0.0"
  stage    = "cleanup"
  why      = "Notebooks give way to Vertex AI Workbench."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Migrate the notebook to a `google_workbench_instance`, and grant access with that type's IAM resources."
  }
}

rule "store-notifications" {
  resource = "google_healthcare_{fhir,hl7_v2}_store"
  since    = "5.33.0"
  stage    = "cleanup"
  why      = "A store's `notification_config` is deprecated."

  gone {
    paths  = "notification_config"
    remedy = "Write a `notification_configs` block with the same topic, and check that its subscribers read the messages that it sends."
  }
}

rule "macsec-fail-open" {
  resource = "google_compute_interconnect"
  since    = "6.5.0"
  stage    = "cleanup"
  why      = "`fail_open` is deprecated on a single MACsec key."

  gone {
    paths  = "macsec.pre_shared_keys.fail_open"
    remedy = "Set `fail_open` in the `macsec` block itself."
  }
}

rule "agent-logging" {
  resource = "google_dialogflow_cx_agent"
  since    = "6.8.0"
  stage    = "cleanup"
  why      = "An agent's own `enable_stackdriver_logging` is deprecated."

  gone {
    paths  = "enable_stackdriver_logging"
    remedy = "Set it in `advanced_settings.logging_settings`."
  }
}

rule "network-id" {
  resource = "google_compute_network"
  since    = "6.15.0"
  stage    = "cleanup"
  why      = "A network's `numeric_id` is deprecated. `network_id` has the same value."

  redirect "numeric_id" {
    to = new.network_id
  }
}

rule "data-catalog" {
  resource = ["google_data_catalog_{entry,entry_group,tag,tag_template}", "google_data_catalog_{entry_group,tag_template}_iam_{binding,member,policy}"]
  data     = "google_data_catalog_{entry_group,tag_template}_iam_policy"
  since    = "6.22.0"
  stage    = "cleanup"
  why      = "Data Catalog gives way to Dataplex."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Move the catalog to Dataplex: `google_dataplex_entry_group` and `google_dataplex_entry` for entries, `google_dataplex_aspect_type` for tag templates."
  }
}

rule "container-registry" {
  resource = "google_container_registry"
  data     = "google_container_registry_{image,repository}"
  since    = "6.28.0"
  stage    = "cleanup"
  why      = "Container Registry gave way to Artifact Registry."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Move the images to a `google_artifact_registry_repository`, and look them up with `google_artifact_registry_docker_image`."
  }
}

rule "ml-engine" {
  resource = "google_ml_engine_model"
  since    = "6.30.0"
  until    = "8.0.0"
  stage    = "cleanup"
  why      = "AI Platform gave way to Vertex AI."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Upload the model to Vertex AI, and serve it from a `google_vertex_ai_endpoint`."
  }
}

rule "integrations-account" {
  resource = "google_integrations_client"
  since    = "6.31.0"
  until    = "8.0.0"
  stage    = "cleanup"
  why      = "A client's `run_as_service_account` is deprecated."

  gone {
    paths  = "run_as_service_account"
    remedy = "Set the account on each integration. Deleting it here replaces the client, unless it is in `ignore_changes`."
  }
}

rule "object-hash" {
  resource = "google_storage_bucket_object"
  since    = "6.41.0"
  stage    = "cleanup"
  why      = "An object's `detect_md5hash` is deprecated."

  gone {
    paths  = "detect_md5hash"
    remedy = "Set `source_md5hash` to upload again when the file changes, and read `md5hash`."
  }
}

rule "iap-oauth" {
  resource = "google_iap_{brand,client}"
  since    = "6.43.0"
  until    = "8.0.0"
  stage    = "cleanup"
  why      = "Google is closing the API behind IAP brands and clients."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Let IAP use Google's own OAuth client, by leaving the id and the secret out of `iap`, or keep a client in the console."
  }
}

rule "cluster-tier" {
  resource = "google_container_cluster"
  since    = "7.1.0"
  stage    = "cleanup"
  why      = "A cluster's `enterprise_config` is deprecated, since GKE has no tiers any more."
  differs  = "enterprise_config"

  remove {
    arguments = "enterprise_config"
    reason    = "every cluster now has the features of the Enterprise tier"
  }
}

rule "authz-principals" {
  resource = "google_network_security_authz_policy"
  since    = "7.6.0"
  stage    = "cleanup"
  why      = "Matching a principal directly in `principals` is deprecated."

  gone {
    paths  = "http_rules.from.{,not_}sources.principals.{contains,exact,ignore_case,prefix,suffix}"
    remedy = "Move it into a `principal` block inside `principals`."
  }
}

rule "pubsub-lite" {
  resource = "google_pubsub_lite_{reservation,subscription,topic}"
  since    = "7.11.0"
  stage    = "cleanup"
  why      = "Google is shutting down Pub/Sub Lite."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Move to `google_pubsub_topic` and `google_pubsub_subscription`, which need no reservation."
  }
}

rule "findings-catalog" {
  resource      = "google_data_loss_prevention_job_trigger"
  since         = "7.13.0"
  stage         = "cleanup"
  required_from = "8.0.0"
  effect        = "changes_in_place"
  why           = "Publishing findings to Data Catalog gives way to Dataplex."
  risk          = "The trigger is updated in place, and its findings then go to Dataplex. Those who read them must look there."

  rename "inspect_job.actions.publish_findings_to_cloud_data_catalog" {
    to = "publish_findings_to_dataplex_catalog"
  }
}

rule "service-binding" {
  resource = "google_network_services_service_binding"
  since    = "7.13.0"
  stage    = "cleanup"
  why      = "Cloud Service Mesh is dropping its link to Service Directory."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Give the backend service a network endpoint group in place of the binding."
  }
}

rule "worker-pool-audiences" {
  resource      = "google_cloud_run_v2_worker_pool"
  data          = "google_cloud_run_v2_worker_pool"
  since         = "7.16.0"
  stage         = "cleanup"
  required_from = "8.0.0"
  why           = "`custom_audiences` does not apply to a worker pool."

  remove {
    arguments = "custom_audiences"
    reason    = "a worker pool takes no requests, so it has no audience"
  }
}

rule "account-key-mac" {
  resource = "google_public_ca_external_account_key"
  since    = "7.19.0"
  stage    = "cleanup"
  why      = "An external account key's `b64_mac_key` and `b64url_mac_key` are deprecated."

  gone {
    paths  = "b64{,url}_mac_key"
    remedy = "Read `mac_key`, and check which encoding your ACME client expects."
  }
}

rule "run-serving-state" {
  resource = "google_cloud_run_service"
  since    = "3.0.0"
  stage    = "cleanup"
  why      = "`serving_state` is deprecated, since Cloud Run does not support it."

  gone {
    paths  = "template.spec.serving_state"
    remedy = "Stop reading it."
  }
}

rule "access-approval-project" {
  resource = "google_project_access_approval_settings"
  since    = "3.53.0"
  stage    = "cleanup"
  why      = "`project` is deprecated."

  gone {
    paths  = "project"
    remedy = "Delete the argument; `project_id` names the project."
  }
}

rule "scc-organization-exports" {
  resource = "google_scc_v2_organization_scc_big_query_exports"
  since    = "6.4.0"
  stage    = "cleanup"
  why      = "`google_scc_v2_organization_scc_big_query_export` replaces this type."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Change the type. Then run `terraform state rm` on the old address, and import the export at the new one."
  }
}

rule "security-gateway-location" {
  resource = "google_beyondcorp_security_gateway"
  since    = "6.19.0"
  stage    = "cleanup"
  why      = "`location` is deprecated."
  effect   = "none"

  advise {
    set     = "location"
    outcome = "note"
    remedy  = "Delete it where it is `global`, which is the default."
  }
}

rule "memorystore-connections" {
  resource = "google_memorystore_instance"
  since    = "6.37.0"
  stage    = "cleanup"
  why      = "The connections that an instance makes by itself are now among its endpoints."
  effect   = "none"

  advise {
    set     = "desired_psc_auto_connections"
    outcome = "note"
    remedy  = "Use `desired_auto_created_endpoints`, and see that the plan does not replace the instance."
  }

  advise {
    read    = "{discovery_endpoints,psc_auto_connections}"
    outcome = "note"
    remedy  = "Read `endpoints`."
  }
}

rule "workforce-extended-attributes" {
  resource = "google_iam_workforce_pool_provider"
  since    = "7.24.0"
  stage    = "cleanup"
  why      = "`extended_attributes_oauth2_client` is deprecated."
  effect   = "none"

  advise {
    set     = "extended_attributes_oauth2_client"
    outcome = "note"
    remedy  = "Provision the groups with SCIM."
  }
}

rule "ces-max-results" {
  resource = "google_ces_tool"
  since    = "7.30.0"
  stage    = "cleanup"
  why      = "`max_results` is deprecated."
  effect   = "none"

  advise {
    set     = "data_store_tool.max_results"
    outcome = "note"
    remedy  = "Delete the argument."
  }
}
