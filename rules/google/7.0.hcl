# Checked against the builds and the source of 6.49.2 and 7.33.0. No build of google-beta was run.
provider = "hashicorp/google"
also     = "google-beta"
since    = "7.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/google/latest/docs/guides/version_7_upgrade"

steps = [
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
]

rule "service-disable-on-destroy" {
  resource = "google_project_service"
  why      = "Destroying a `google_project_service` no longer disables the service, unless `disable_on_destroy` is true. That was the default."
  effect   = "none"

  pin "disable_on_destroy" {
    value = true
  }
}

rule "flow-logs-7" {
  resource = "google_compute_subnetwork"
  why      = "A subnetwork's `enable_flow_logs` is gone. Flow logs are on where there is a `log_config`."

  remove {
    arguments = "enable_flow_logs"
    only_if   = old.log_config && old.enable_flow_logs
    reason    = "`log_config` switches the logs on"
  }

  rewrite {
    takes     = "enable_flow_logs"
    only_if   = old.log_config == null
    otherwise = "Delete it. On version 2, false switched the logs off: there, drop `log_config` too."

    write {
      log_config {
        _when                = old.enable_flow_logs
        aggregation_interval = "INTERVAL_5_SEC"
        flow_sampling        = 0.5
        metadata             = "INCLUDE_ALL_METADATA"
      }
    }
  }

  redirect "enable_flow_logs" {
    to = length(new.log_config) > 0
  }

  keeps {
    when = length(old.log_config) == 0

    equal = (
      (old.enable_flow_logs == true ? ["INTERVAL_5_SEC", 0.5, "INCLUDE_ALL_METADATA"] : []) ==
      concat(new.log_config.aggregation_interval, new.log_config.flow_sampling, new.log_config.metadata)
    )
  }
}

rule "public-repository" {
  resource = "google_artifact_registry_repository"
  why      = "A remote repository's `public_repository` has lost its default, and a change to it replaces the repository."
  effect   = "replaces"

  pin "remote_repository_config.docker_repository.public_repository" {
    value = "DOCKER_HUB"
    when  = old.custom_repository == null
  }

  pin "remote_repository_config.maven_repository.public_repository" {
    value = "MAVEN_CENTRAL"
    when  = old.custom_repository == null
  }

  pin "remote_repository_config.npm_repository.public_repository" {
    value = "NPMJS"
    when  = old.custom_repository == null
  }

  pin "remote_repository_config.python_repository.public_repository" {
    value = "PYPI"
    when  = old.custom_repository == null
  }
}

rule "bigtable-iam-instance" {
  resource = "google_bigtable_table_iam_{binding,member,policy}"
  data     = "google_bigtable_table_iam_policy"
  why      = "The `instance` of a Bigtable table's IAM resources is now `instance_name`."

  rename "instance" {
    to = "instance_name"
  }
}

rule "source-manager-deletion" {
  resource = "google_secure_source_manager_{instance,repository}"
  why      = "The `deletion_policy` of Secure Source Manager now defaults to `PREVENT`. It was `DELETE`."
  effect   = "none"

  pin "deletion_policy" {
    value = "DELETE"
  }
}

rule "alloydb-protection" {
  resource = "google_alloydb_cluster"
  why      = "Terraform now refuses to destroy or replace an AlloyDB cluster, unless its `deletion_protection` is false."
  effect   = "none"
  adds     = ["deletion_protection"]

  advise {
    unset       = "deletion_protection"
    stays_valid = true
    remedy      = "For one that is meant to come and go, set it to false and apply that first."
  }
}

rule "outputs-7" {
  resource = ["google_apigee_keystores_aliases_key_cert_file", "google_cloudfunctions2_function"]
  why      = "A function's `service_config.service` and a key store alias's `certs_info` are now only outputs."
  differs  = ["certs_info", "service_config.service"]

  remove {
    arguments      = ["certs_info", "service_config.service"]
    reason         = "the service chooses the value"
    stays_readable = true
  }
}

rule "key-lookup-project" {
  data = "google_service_account_key"
  why  = "The data source has no `project` any more; the key's `name` holds it."

  remove {
    arguments = "project"
  }
}

rule "fewer-zones" {
  resource = ["google_memorystore_instance", "google_redis_cluster"]
  data     = ["google_memorystore_instance", "google_redis_cluster"]
  why      = "`allow_fewer_zones_deployment` is gone, since the service does not let users set it."

  remove {
    arguments = "allow_fewer_zones_deployment"
    reason    = "the service does not let users set it"
  }
}

rule "notification-topic" {
  resource = "google_storage_notification"
  why      = "A notification's `topic` is now written, and read, as `projects/PROJECT/topics/TOPIC`, without `//pubsub.googleapis.com/`."
  effect   = "none"

  advise {
    set      = "topic"
    matching = "//pubsub.googleapis.com/**"
    remedy   = "Take `//pubsub.googleapis.com/` off the front."
  }

  advise {
    set         = "topic"
    stays_valid = true
    remedy      = "Give the topic's `id`. Its bare name is refused."
  }
}

rule "transfer-paths" {
  resource = "google_storage_transfer_job"
  why      = "A transfer's `path` in a bucket may no longer start with a slash."
  effect   = "none"

  advise {
    set      = "{replication,transfer}_spec.gcs_data_{sink,source}.path"
    matching = "/**"
    remedy   = "Take the slash off the front, and check that the objects' names have none."
  }
}

rule "sql-password-version" {
  resource = "google_sql_user"
  why      = "A SQL user's `password_wo` now needs a `password_wo_version`."
  effect   = "changes_in_place"

  advise {
    unset       = "password_wo_version"
    when        = old.password_wo != null
    stays_valid = true
    outcome     = "manual"
    remedy      = "Set it to 1. The next apply then writes the password once more."
  }
}

rule "retention-period" {
  resource = "google_storage_bucket"
  data     = "google_storage_bucket"
  why      = "A bucket's `retention_period` is now a string."

  change_type {
    paths = "retention_policy.retention_period"
    to    = "string"
  }
}

rule "sets-7" {
  resource = ["google_compute_packet_mirroring", "google_compute_router{,_peer}"]
  data     = "google_compute_router"
  why      = "A router's `advertised_ip_ranges` and the mirrored `instances` and `subnetworks` are now sets."

  change_type {
    paths = ["{,bgp.}advertised_ip_ranges", "mirrored_resources.{instances,subnetworks}"]
    to    = "set"
  }
}

rule "required-7" {
  resource = "google_cloudfunctions2_function"
  why      = "A function's trigger must now have an `event_type`."
  effect   = "none"

  advise {
    unset  = "event_trigger.event_type"
    remedy = "Set it to the value that is in the state."
  }
}

rule "extension-scheme" {
  resource = "google_network_services_lb_traffic_extension"
  why      = "A traffic extension must now name its `load_balancing_scheme`."
  effect   = "none"

  advise {
    unset  = "load_balancing_scheme"
    remedy = "Set it to the scheme of its forwarding rules: `INTERNAL_MANAGED` or `EXTERNAL_MANAGED`."
  }
}

rule "index-metadata" {
  resource = "google_vertex_ai_index"
  why      = "An index must now have `metadata` with a `config`."
  effect   = "none"

  advise {
    unset  = "metadata{,.config}"
    remedy = "Add the block, with the `dimensions` and the algorithm that are in the state."
  }
}

rule "fleet-binauthz" {
  resource = "google_gke_hub_feature_membership"
  why      = "Config Management has no `binauthz` any more."

  gone {
    paths  = "configmanagement.binauthz"
    remedy = "Delete it. Binary Authorization is switched on in the cluster's `binary_authorization` block."
  }
}

rule "beyondcorp-application" {
  resource = ["google_beyondcorp_application", "google_beyondcorp_application_iam_{binding,member,policy}"]
  data     = "google_beyondcorp_application_iam_policy"
  why      = "BeyondCorp's applications are now `google_beyondcorp_security_gateway_application`."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Take it out of the state, and import it under the type with `security_gateway_application` in its name. `security_gateways_id` is `security_gateway_id` there."
  }
}

rule "tpu-node" {
  resource = "google_tpu_node"
  data     = "google_tpu_tensorflow_versions"
  why      = "TPU nodes gave way to TPU VMs."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Create a `google_tpu_v2_vm` with a version from `google_tpu_v2_runtime_versions`, and destroy the node before the upgrade."
  }
}

rule "notebooks-location" {
  resource = "google_notebooks_location"
  why      = "`google_notebooks_location` is gone. It never managed anything."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Delete the block, and take it out of the state with `terraform state rm`."
  }
}

rule "service-defaults-7" {
  resource = "google_bigquery_table"
  why      = "The service now chooses a view's `use_legacy_sql`. What exists stays as it is."
  differs  = "view.use_legacy_sql"
}

rule "endpoints-7" {
  provider_block = true
  why            = "The provider no longer calls the API for TPU nodes."

  gone {
    paths  = "tpu_custom_endpoint"
    remedy = "Delete it. TPU VMs have `tpu_v2_custom_endpoint`, in `google-beta`."
  }
}

rule "beta-secure-endpoint" {
  resource = "google_vertex_ai_endpoint"
  why      = "An endpoint's `enable_secure_private_service_connect` is only in `google-beta`."

  switch_provider "google-beta" {
    set = "private_service_connect_config.enable_secure_private_service_connect"
  }
}

rule "membership-description" {
  resource   = "google_gke_hub_membership"
  checked_in = "7.0.0"
  why        = "A fleet membership has no `description` any more, in `google-beta` either."

  remove {
    arguments = "description"
    reason    = "the provider has no such setting any more"
  }
}
