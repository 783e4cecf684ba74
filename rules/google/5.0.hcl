# Checked against the builds and the source of 4.84.0 and 5.42.0. No build of google-beta was run.
provider = "hashicorp/google"
also     = "google-beta"
since    = "5.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/google/latest/docs/guides/version_5_upgrade"

steps = [
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
  {
    text    = "Resources with `labels` show one update that copies them to `terraform_labels`. Do not apply a plan that replaces a resource for this."
    if_used = "*.labels"
  },
  {
    text    = "`labels` and `annotations` now hold and manage only the keys in the code; `effective_labels` and `effective_annotations` have all. A label with an empty value is no longer sent."
    if_used = ["*.{labels,annotations}", "google_cloud_run_{service,domain_mapping}"]
  },
  {
    text    = "A data source now fails where what it looks up does not exist."
    if_used = "data.*"
  },
]

rule "provider-empty-strings" {
  provider_block = true
  why            = "An empty string in a provider block used to mean that the argument is not set. Now it is refused or used."

  remove {
    arguments = ["access_token", "billing_project", "credentials", "impersonate_service_account", "project", "region", "zone"]
    values    = [""]
  }
}

rule "secret-replication" {
  resource = "google_secret_manager_secret"
  why      = "A secret's `automatic = true` is now an `auto` block."

  rewrite "replication" {
    takes = "automatic"

    write {
      auto {
        _when = old.automatic
      }
    }
  }

  redirect "replication.*.automatic" {
    to = length(new.replication[0].auto) > 0
  }

  keeps "replication" {
    equal = (old.automatic == true || length(old.auto) > 0) == (length(new.auto) > 0)
  }
}

rule "secret-lookup-replication" {
  data = "google_secret_manager_secret"
  why  = "A secret's `automatic` is now an `auto` block."

  redirect "replication.*.automatic" {
    to = length(new.replication[0].auto) > 0
  }
}

rule "binary-authorization" {
  resource = "google_container_cluster"
  why      = "A cluster's `enable_binary_authorization` is now a `binary_authorization` block. Without the block it is off."
  steps    = "A cluster with Binary Authorization shows one update in place, which names the mode that it is in already."

  rewrite {
    takes = "enable_binary_authorization"

    write {
      binary_authorization {
        _when           = old.enable_binary_authorization
        evaluation_mode = "PROJECT_SINGLETON_POLICY_ENFORCE"
      }
    }
  }

  keeps {
    when = length(old.binary_authorization) == 0

    equal = (
      (old.enable_binary_authorization == true ? "PROJECT_SINGLETON_POLICY_ENFORCE" : null) ==
      new.binary_authorization.evaluation_mode
    )
  }
}

rule "binary-authorization-lookup" {
  data = "google_container_cluster"
  why  = "A cluster's `enable_binary_authorization` is now a `binary_authorization` block."

  gone {
    paths  = "enable_binary_authorization"
    remedy = "Read `evaluation_mode` and `enabled` of `binary_authorization`."
  }
}

rule "node-management" {
  resource = "google_container_{cluster,node_pool}"
  why      = "In a node pool's `management` block, `auto_repair` and `auto_upgrade` now default to true. They were false."
  effect   = "disrupts"

  pin "{,node_pool.}management.{auto_repair,auto_upgrade}" {
    value = false
  }
}

rule "node-taints" {
  resource = "google_container_{cluster,node_pool}"
  why      = "A node's `taint` can only be written as blocks now, and manages only the taints that it lists."

  rewrite "{,node_pool.}node_config" {
    takes = "taint"
    when  = is_argument(old.taint)

    write {
      taint {
        _over  = old.taint
        key    = item.key
        value  = item.value
        effect = item.effect
      }
    }
  }
}

rule "cluster-protection" {
  resource = "google_container_cluster"
  why      = "Terraform now refuses to destroy or replace a cluster, unless its `deletion_protection` is false."
  effect   = "none"
  adds     = ["deletion_protection"]

  advise {
    unset       = "deletion_protection"
    stays_valid = true
    remedy      = "For a cluster that is meant to come and go, set it to false and apply that first."
  }
}

rule "cluster-networking" {
  resource = "google_container_cluster"
  why      = "A new cluster without `ip_allocation_policy` is now VPC-native. It used to be based on routes."
  effect   = "none"

  advise {
    unset       = "networking_mode"
    when        = old.ip_allocation_policy == null && !coalesce(old.enable_autopilot, false)
    stays_valid = true
    remedy      = "A cluster that exists stays as it is. Set it to `ROUTES` if a new one should be like it."
  }
}

rule "nat-mapping" {
  resource = "google_compute_router_nat"
  why      = "A NAT's `enable_endpoint_independent_mapping` no longer defaults to true, so a new one would map ports differently."
  effect   = "none"

  pin "enable_endpoint_independent_mapping" {
    value      = true
    introduced = "3.52.0"
  }
}

rule "rate-limit-key" {
  resource = "google_compute_security_policy"
  why      = "A rate limit's `enforce_on_key` no longer defaults to `ALL`."
  effect   = "changes_in_place"

  pin "rule.rate_limit_options.enforce_on_key" {
    value = "ALL"
  }
}

rule "attachment-reconcile" {
  resource = "google_compute_service_attachment"
  why      = "A service attachment's `reconcile_connections` no longer defaults to true."
  effect   = "none"

  advise {
    unset       = "reconcile_connections"
    stays_valid = true
    remedy      = "An attachment that exists stays as it is. Set it to true if a new one should still apply its lists to open connections."
  }
}

rule "sink-identity" {
  resource = "google_logging_project_sink"
  why      = "A sink's `unique_writer_identity` now defaults to true. It would then write as another account, which may lack access to the destination."
  effect   = "changes_access"

  pin "unique_writer_identity" {
    value = false
  }
}

rule "node-group-size" {
  resource = "google_compute_node_group"
  why      = "A node group's `size` is now an output."

  gone {
    paths          = "size"
    stays_readable = true
    remedy         = "Set `initial_size` instead. It sizes a new group, and resizes none that exists."
  }
}

rule "networking-connection" {
  resource = "google_service_networking_connection"
  why      = "Destroying a service networking connection now deletes it, which fails while a service still uses it. It used to remove only the peering."
  effect   = "none"

  advise {
    unset       = "deletion_policy"
    stays_valid = true
    remedy      = "If a destroy fails for this, set it to `ABANDON`, which needs 5.12 or later."
  }
}

rule "run-job-liveness" {
  resource = "google_cloud_run_v2_job"
  why      = "Cloud Run jobs have no liveness probes."

  remove {
    arguments = "template.template.containers.liveness_probe"
    reason    = "the service did not support it for jobs"
  }
}

rule "run-job-startup" {
  resource = "google_cloud_run_v2_job"
  until    = "6.39.0"
  why      = "A Cloud Run job has no `startup_probe` before 6.39."

  gone {
    paths  = "template.template.containers.startup_probe"
    remedy = "Delete it, or aim at 6.39 or later."
  }
}

rule "run-probe-tcp" {
  resource = "google_cloud_run_v2_service"
  until    = "5.13.0"
  why      = "Before 5.13, a Cloud Run service has no liveness probe by TCP."

  gone {
    paths  = "template.containers.liveness_probe.tcp_socket"
    remedy = "Probe by HTTP or gRPC, or aim at 5.13 or later."
  }
}

rule "certificate-outputs" {
  resource = "google_privateca_certificate"
  why      = "A certificate's `pem_certificates` is now `pem_certificate_chain`, and its `config_values` gave way to `x509_description`."

  redirect "pem_certificates" {
    to = new.pem_certificate_chain
  }

  gone {
    paths  = "certificate_description.config_values"
    remedy = "Read `x509_description`, whose key usages lie one level higher."
  }
}

rule "update-timeouts-5" {
  resource = ["google_access_context_manager_service_perimeter_{egress,ingress}_policy", "google_firebaserules_release"]
  why      = "These resources are replaced and never updated, so they have no update timeout."

  remove {
    arguments = "timeouts.update"
    reason    = "nothing in the resource is updated any more"
  }
}

rule "sql-flags" {
  resource = "google_sql_database_instance"
  data     = "google_sql_database_instance{,s}"
  why      = "A SQL instance's `database_flags` are now a set."

  change_type {
    paths = "{,instances.}settings.database_flags"
    to    = "set"
  }
}

rule "perimeter-sets" {
  resource = "google_access_context_manager_service_perimeter{,s}"
  why      = "A service perimeter's lists are now sets, and the perimeters of a policy are a list."

  change_type {
    paths = [
      "{,service_perimeters.}{spec,status}.{access_levels,resources}",
      "{,service_perimeters.}{spec,status}.egress_policies.{egress_from.identities,egress_to.external_resources,egress_to.resources}",
      "{,service_perimeters.}{spec,status}.ingress_policies.{ingress_from.identities,ingress_to.resources}",
      "{,service_perimeters.}spec.{restricted_services,vpc_accessible_services.allowed_services}",
      "service_perimeters.status.ingress_policies",
    ]
    to = "set"
  }

  change_type {
    paths = "service_perimeters"
    to    = "list"
  }
}

rule "sets-5" {
  resource = ["google_cloud_run_v2_service", "google_compute_service_attachment"]
  why      = "A Cloud Run volume's SQL `instances` and a service attachment's `consumer_accept_lists` are now sets."

  change_type {
    paths = ["template.volumes.cloud_sql_instance.instances", "consumer_accept_lists"]
    to    = "set"
  }
}

rule "routine-type" {
  resource = "google_bigquery_routine"
  why      = "A routine must now name its `routine_type`."
  effect   = "none"

  advise {
    unset  = "routine_type"
    remedy = "Set it to what the routine is: `SCALAR_FUNCTION`, `PROCEDURE` or `TABLE_VALUED_FUNCTION`."
  }
}

rule "view-schema" {
  resource = "google_bigquery_table"
  until    = "5.2.0"
  why      = "Before 5.2, a view cannot have a `schema`."
  effect   = "none"

  advise {
    set      = ["schema", "view"]
    together = true
    when     = old.schema != null
    remedy   = "Aim at 5.2 or later, or delete the `schema`."
  }

  advise {
    set      = ["schema", "materialized_view"]
    together = true
    when     = old.schema != null
    remedy   = "Aim at 5.2 or later, or delete the `schema`."
  }
}

rule "function-location" {
  resource = "google_cloudfunctions2_function"
  why      = "A function must now name its `location`."
  effect   = "none"

  advise {
    unset  = "location"
    remedy = "Set it to the region that is in the function's `id`."
  }
}

rule "metric-buckets" {
  resource = "google_logging_metric"
  why      = "A metric's linear and exponential buckets must now be described in full."
  effect   = "none"

  advise {
    unset = [
      "bucket_options.exponential_buckets.{growth_factor,num_finite_buckets,scale}",
      "bucket_options.linear_buckets.{num_finite_buckets,offset,width}",
    ]
    remedy = "Set it to the value that is in the state. An `offset` that was left out was 0."
  }
}

rule "index-contents" {
  resource = "google_vertex_ai_index"
  until    = "6.15.0"
  why      = "Before 6.15, an index's `metadata` must have a `contents_delta_uri`."
  effect   = "none"

  advise {
    unset  = "metadata.contents_delta_uri"
    remedy = "Set it to the Cloud Storage folder with the vectors, or aim at 6.15 or later."
  }
}

rule "scan-results" {
  resource = "google_dataplex_datascan"
  why      = "A data scan no longer shows the results of its last job."

  gone {
    paths  = "data_{profile,quality}_result"
    remedy = "Get the results from the Dataplex API, or export them to BigQuery with `post_scan_actions`."
  }
}

rule "looker-modeler" {
  resource = "google_looker_instance"
  why      = "The edition `LOOKER_MODELER` is gone."
  effect   = "none"

  advise {
    set      = "platform_edition"
    matching = "LOOKER_MODELER"
    remedy   = "Choose one of the `LOOKER_CORE` editions. That replaces the instance, so export its content first."
  }
}

rule "closed-services" {
  resource = [
    "google_cloudiot_{device,registry}", "google_cloudiot_registry_iam_{binding,member,policy}",
    "google_game_services_game_server_{cluster,config,deployment,deployment_rollout}", "google_game_services_realm",
  ]
  data   = ["google_cloudiot_registry_iam_policy", "google_game_services_game_server_deployment_rollout"]
  why    = "Google has shut down IoT Core and Game Servers."
  effect = "none"

  advise {
    declared = true
    remedy   = "Delete the block, and take a resource out of the state with `terraform state rm` before the upgrade."
  }
}

rule "service-defaults-5" {
  resource = ["google_compute_service_attachment", "google_container_{cluster,node_pool}"]
  why      = "The service now chooses `reconcile_connections`, a network policy's `provider` and a node's `logging_variant`. What exists stays as it is."
  differs  = ["network_policy.provider", "{,node_pool.}node_config.logging_variant", "reconcile_connections"]
}

rule "endpoints-5" {
  provider_block = true
  why            = "Google has shut down IoT Core and Game Servers."

  remove {
    arguments = "{cloud_iot,game_services}_custom_endpoint"
    reason    = "the provider no longer calls that service"
  }
}

rule "firebase-app-deletion" {
  resource   = "google_firebase_web_app"
  checked_in = "5.0.0"
  why        = "Destroying a Firebase web app now deletes it. It used to be left in the project."
  effect     = "loses_data"

  pin "deletion_policy" {
    value = "ABANDON"
  }
}

rule "firebase-location" {
  resource   = "google_firebase_project_location"
  checked_in = "5.0.0"
  why        = "A Firebase project's location is no longer a resource. What it created is now managed one by one."
  effect     = "none"

  advise {
    declared = true
    remedy   = "Take it out of the state, and import what you use as `google_app_engine_application`, `google_firebase_storage_bucket` and `google_firestore_database`."
  }
}
