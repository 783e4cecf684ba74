# Checked against the builds and the source of 2.18.1 and 3.90.0. No build of google-beta was run.
provider  = "hashicorp/google"
also      = "google-beta"
since     = "3.0.0"
terraform = "0.12.0"
guide     = "https://registry.terraform.io/providers/hashicorp/google/latest/docs/guides/version_3_upgrade"

steps = [
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
  "Many blocks may no longer be empty. Where `terraform validate` says that one of several arguments must be given, set one to its default.",
]

rule "id-was-name" {
  resource = [
    "google_bigtable_{instance,table}", "google_container_cluster", "google_dataproc_cluster", "google_dns_managed_zone",
    "google_compute_{backend_bucket,backend_service,disk,firewall,forwarding_rule,image,network,route,snapshot,url_map}",
    "google_compute_{global_address,global_forwarding_rule,interconnect_attachment,network_endpoint_group,reservation}",
    "google_compute_{,http_,https_}health_check", "google_compute_instance{,_from_template,_template}",
    "google_compute_{node_group,node_template,region_backend_service,region_disk,resource_policy,security_policy}",
    "google_compute_{ssl_certificate,ssl_policy,target_instance,target_pool,vpn_gateway,vpn_tunnel}",
    "google_compute_target_{http,https,ssl,tcp}_proxy", "google_container_analysis_note", "google_ml_engine_model",
  ]
  data = [
    "google_compute_{backend_service,forwarding_rule,network,ssl_certificate,ssl_policy,vpn_gateway}",
    "google_container_cluster", "google_dns_managed_zone",
  ]
  why    = "The `id` of these types was their name, and is now a path that starts with `projects/`."
  effect = "changes_in_place"

  redirect "id" {
    to          = new.name
    stays_valid = true
  }
}

rule "project-id" {
  resource = "google_project"
  why      = "A project's `id` now starts with `projects/`. `project_id` has the old value."
  effect   = "replaces"

  redirect "id" {
    to          = new.project_id
    stays_valid = true
  }
}

rule "project-lookup-id" {
  data   = "google_project"
  why    = "A project's `id` now starts with `projects/`. `project_id` has the old value."
  effect = "replaces"

  redirect "id" {
    to          = new.project_id
    stays_valid = true
  }

  gone {
    paths  = ["app_engine", "policy_data", "policy_etag"]
    remedy = "Stop reading it: it has been empty since version 2."
  }
}

rule "organization-id" {
  data   = "google_organization"
  why    = "An organization's `id` now starts with `organizations/`."
  effect = "replaces"

  redirect "id" {
    to          = basename(new.name)
    stays_valid = true
  }
}

rule "id-formats" {
  resource = [
    "google_app_engine_{domain_mapping,firewall_rule}", "google_bigquery_{dataset,table}", "google_bigtable_app_profile",
    "google_binary_authorization_{attestor,policy}", "google_cloud_scheduler_job", "google_cloudfunctions_function",
    "google_composer_environment", "google_compute_{address,attached_disk,instance_group,router,router_peer,subnetwork}",
    "google_compute_{,region_}{autoscaler,instance_group_manager}", "google_container_node_pool", "google_dataproc_job",
    "google_dns_record_set", "google_filestore_instance", "google_{,folder_}organization_policy", "google_redis_instance",
    "google_spanner_database", "google_sql_{database,ssl_cert}", "google_tpu_node",
  ]
  data = [
    "google_cloudfunctions_function",
    "google_compute_{address,global_address,image,instance,instance_group,region_instance_group,subnetwork}",
  ]
  why    = "The `id` of these types has another format, mostly a path that starts with `projects/`."
  effect = "changes_in_place"

  advise {
    read        = "id"
    stays_valid = true
    remedy      = "Where the text matters, as in a name, a trigger or an output, build it from `name` and the other arguments."
  }
}

rule "project-services" {
  resource = "google_project_services"
  why      = "`google_project_services` is gone. It disabled every service that it did not list, which `google_project_service` does not do."
  effect   = "none"
  risk     = "The plan creates one resource for each service, which changes nothing where the service is on. Services that others enable now stay on."

  advise {
    set      = "services"
    matching = "bigquery-json.googleapis.com"
    remedy   = "Write `bigquery.googleapis.com` in place of `bigquery-json.googleapis.com`, which is refused now."
  }

  become "google_project_service" {
    forget    = true
    lacks     = "id"
    only_if   = !written(old.count) && !written(old.for_each)
    otherwise = "Take it out of the state with `terraform state rm`, since destroying it disables the services. Then write a `google_project_service` for each service."

    rewrite {
      takes = "services"

      write {
        for_each = toset(old.services)
        service  = each.value
      }
    }

    redirect "services" {
      to = toset(keys(new))
    }

    redirect "project" {
      to = values(new)[0].project
    }
  }
}

rule "project-services-lookup" {
  data   = "google_project_services"
  why    = "The data source that listed a project's services is gone."
  effect = "none"

  advise {
    declared = true
    remedy   = "List the services that you rely on in the code, each as a `google_project_service`."
  }
}

rule "project-leftovers" {
  resource = "google_project"
  why      = "What version 2 refused on a project is now gone from its schema."

  gone {
    paths  = ["app_engine", "policy_data", "policy_etag"]
    remedy = "Use `google_app_engine_application` for the application, and `google_project_iam_policy` for the policy."
  }
}

rule "bucket-live-state" {
  resource = "google_storage_bucket"
  why      = "A lifecycle condition's `is_live` is now `with_state`."

  rewrite "lifecycle_rule.condition" {
    takes = ["is_live", "with_state"]

    write {
      with_state = coalesce(old.with_state, coalesce(old.is_live, false) ? "LIVE" : "ARCHIVED")
    }
  }

  keeps "lifecycle_rule.condition" {
    equal = coalesce(old.with_state, old.is_live == true ? "LIVE" : "ARCHIVED") == new.with_state
  }
}

rule "bucket-default-state" {
  resource = "google_storage_bucket"
  why      = "A lifecycle rule that names no state used to act on archived objects only. Now it would act on live ones too, and may delete them."
  effect   = "loses_data"
  risk     = "This keeps what the rule does today. If it was meant for all objects, write `ANY`."
  differs  = "lifecycle_rule"

  pin "lifecycle_rule.condition.with_state" {
    value = "ARCHIVED"
    when  = old.is_live == null
  }
}

rule "function-runtime" {
  resource = "google_cloudfunctions_function"
  why      = "A function must now name its `runtime`. It used to be `nodejs6`."
  effect   = "none"
  risk     = "Google no longer deploys `nodejs6`, so the next change to the function needs a newer runtime."

  fill "runtime" {
    value = "nodejs6"
  }
}

rule "former-defaults-3" {
  resource = ["google_compute_instance", "google_pubsub_subscription", "google_storage_bucket", "google_tpu_node"]
  why      = "Blocks may no longer be empty, so what they meant by default must be written out."

  fill "scratch_disk.interface" {
    value = "SCSI"
  }

  fill "{versioning.enabled,scheduling_config.preemptible}" {
    value = false
  }

  fill "expiration_policy.ttl" {
    value = ""
  }
}

rule "subscription-name" {
  resource = "google_pubsub_subscription"
  why      = "A subscription's `name` can no longer be a path."
  effect   = "none"

  advise {
    set      = "name"
    matching = "projects/**"
    remedy   = "Keep only the last part, and put the project into `project`."
  }
}

rule "account-key-pgp" {
  resource = "google_service_account_key"
  why      = "The provider no longer encrypts a service account's key with PGP."

  gone {
    paths  = ["pgp_key", "private_key_encrypted", "private_key_fingerprint"]
    remedy = "Make a new key without it and read `private_key`. That is in the state in clear, so protect the state."
  }
}

rule "monitoring-unused" {
  resource = "google_monitoring_{alert_policy,uptime_check_config}"
  why      = "An alert policy's `labels` and an uptime check's internal checkers never had an effect."

  remove {
    arguments = ["labels", "internal_checkers", "is_internal"]
  }
}

rule "predefined-acl" {
  resource = "google_storage_bucket{,_object}"
  data     = "google_storage_bucket_object"
  why      = "`predefined_acl`, which version 2 refused, is gone from buckets and objects."

  gone {
    paths  = "predefined_acl"
    remedy = "Set it on a `google_storage_bucket_acl` or a `google_storage_object_acl`."
  }
}

rule "iot-notifications" {
  resource = "google_cloudiot_registry"
  why      = "A registry's `event_notification_config` is now a block, and its credentials must hold a certificate."
  effect   = "none"

  gone {
    paths  = "event_notification_config"
    remedy = "Write an `event_notification_configs` block with the same `pubsub_topic_name`."
  }

  advise {
    unset  = "credentials.public_key_certificate"
    remedy = "Delete the empty `credentials` block."
  }
}

rule "required-in-blocks" {
  resource = [
    "google_access_context_manager_access_level", "google_app_engine_{application,domain_mapping,standard_app_version}",
    "google_bigtable_app_profile", "google_binary_authorization_policy", "google_cloud_scheduler_job",
    "google_cloudbuild_trigger", "google_compute_{backend_service,image,router,router_peer}", "google_dataproc_job",
    "google_dns_managed_zone", "google_logging_metric", "google_ml_engine_model", "google_monitoring_uptime_check_config",
    "google_sql_database_instance",
  ]
  why    = "Many nested blocks must now have the argument that gives them their meaning."
  effect = "none"

  advise {
    unset  = "basic.conditions.device_policy.os_constraints.os_type"
    remedy = "Set it, or delete the empty block."
  }

  advise {
    unset  = "feature_settings.split_health_checks"
    remedy = "Set it, or delete the empty block."
  }

  advise {
    unset  = "ssl_settings.ssl_management_type"
    remedy = "Set it to the value that is in the state."
  }

  advise {
    unset  = ["deployment.{files,zip}.source_url", "entrypoint.shell", "handlers.script.script_path"]
    remedy = "Set it, or delete the empty block."
  }

  advise {
    unset  = "single_cluster_routing.cluster_id"
    remedy = "Set it to the value that is in the state."
  }

  advise {
    unset  = ["admission_whitelist_patterns.name_pattern", "cluster_admission_rules.{enforcement,evaluation}_mode"]
    remedy = "Set it to the value that is in the state."
  }

  advise {
    unset  = "http_target.{oauth,oidc}_token.service_account_email"
    remedy = "Name the account that the job runs as."
  }

  advise {
    unset  = "build.step{,.name,.volumes.name,.volumes.path}"
    remedy = "Set it, or delete the empty block."
  }

  advise {
    unset  = "backend.group"
    remedy = "Set it, or delete the empty block."
  }

  advise {
    unset  = "guest_os_features.type"
    remedy = "Set it, or delete the empty block."
  }

  advise {
    unset  = "bgp.advertised_ip_ranges.range"
    remedy = "Set it, or delete the empty block."
  }

  advise {
    unset  = "advertised_ip_ranges.range"
    remedy = "Set it, or delete the empty block."
  }

  advise {
    unset  = ["{hadoop,pig,pyspark,spark,sparksql}_config.logging_config.driver_log_levels", "scheduling.max_failures_per_hour"]
    remedy = "Set it, or delete the empty block."
  }

  advise {
    unset  = "private_visibility_config.networks.network_url"
    remedy = "Set it, or delete the empty block."
  }

  advise {
    unset  = "bucket_options.explicit_buckets.bounds"
    remedy = "Set it, or delete the empty block."
  }

  advise {
    unset  = "default_version.name"
    remedy = "Set it, or delete the empty block."
  }

  advise {
    unset  = ["content_matchers.content", "http_check.auth_info.username"]
    remedy = "Set it, or delete the empty block."
  }

  advise {
    unset  = ["settings.database_flags.{name,value}", "settings.ip_configuration.authorized_networks.value"]
    remedy = "Set it to the value that is in the state."
  }
}

rule "check-password" {
  resource = "google_monitoring_uptime_check_config"
  until    = "6.30.0"
  why      = "An uptime check's `auth_info` must now have a `password`."
  effect   = "none"

  advise {
    unset  = "http_check.auth_info.password"
    remedy = "Set it, or delete the block if the check does not log in."
  }
}

rule "zone-networks" {
  resource = "google_dns_managed_zone"
  until    = "4.79.0"
  why      = "A zone's `private_visibility_config` must now list `networks`."
  effect   = "none"

  advise {
    unset  = "private_visibility_config.networks"
    remedy = "Delete the empty block."
  }
}
