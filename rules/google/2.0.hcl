# Written from the provider's source at 1.20.0 and 2.0.0, and checked with builds of 1.20.0 and 2.18.1.
# No build of google-beta was run.
provider = "hashicorp/google"
also     = "google-beta"
since    = "2.0.0"
first_on = "1.20.0"
guide    = "https://registry.terraform.io/providers/hashicorp/google/latest/docs/guides/version_2_upgrade"

steps = [
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
  "To go back after `refresh` or `apply`, revert this change, refresh under the old provider or restore the saved state, and then import or delete whatever was created meanwhile.",
]

recommended "2.5.0" {
  why = "Earlier releases, which the guide's `~> 2.0.0` selects, run only under Terraform 0.11. Each later one also needs `google-beta` for less."
}

# Version 1.20 takes these three moves for updates in place. Version 2 would replace the resource.

rule "bigtable-cluster" {
  resource  = "google_bigtable_instance"
  stage     = "first"
  on_manual = "hold_back"
  effect    = "replaces"
  why       = <<-TEXT
    A Bigtable instance's cluster is now a block, which must name its zone. Unlike the guide says, this must be applied
    on 1.20: with version 2 it replaces the instance.
  TEXT
  steps     = "Apply this in every workspace, on provider 1.20. The plan should only update in place. Then release the upgrade with `--applied` or `/regrade applied`."

  nest "cluster" {
    is_set = true

    argument "cluster_id" {}
    argument "zone" {}
    argument "storage_type" {}
    argument "num_nodes" {
      drop = [0]
    }
  }

  # Not a `fill`: from 3.54 on, a cluster may leave its zone to the provider again.
  pin "cluster.zone" {
    from_provider = "zone"
  }
}

rule "disk-key" {
  resource  = "google_compute_disk"
  stage     = "first"
  on_manual = "hold_back"
  why       = <<-TEXT
    A disk's encryption key is now a block. Unlike the guide says, this must be applied on 1.20: with version 2 it
    replaces the disk.
  TEXT
  steps     = "Apply this in every workspace, on provider 1.20. The plan should only update in place. Then release the upgrade with `--applied` or `/regrade applied`."

  nest "disk_encryption_key" {
    argument "disk_encryption_key_raw" {
      to   = "raw_key"
      drop = [""]
    }
    argument "disk_encryption_key_sha256" {
      to = "sha256"
    }
  }
}

rule "snapshot-keys" {
  resource  = "google_compute_snapshot"
  stage     = "first"
  on_manual = "hold_back"
  why       = <<-TEXT
    A snapshot's encryption keys are now blocks. Unlike the guide says, this must be applied on 1.20: with version 2 it
    replaces the snapshot.
  TEXT
  effect    = "none"
  steps     = "Apply this in every workspace, on provider 1.20. The plan should only update in place. Then release the upgrade with `--applied` or `/regrade applied`."

  nest "snapshot_encryption_key" {
    argument "snapshot_encryption_key_raw" {
      to   = "raw_key"
      drop = [""]
    }
    argument "snapshot_encryption_key_sha256" {
      to = "sha256"
    }
  }

  nest "source_disk_encryption_key" {
    argument "source_disk_encryption_key_raw" {
      to   = "raw_key"
      drop = [""]
    }
  }

  advise {
    read   = "source_disk_encryption_key_sha256"
    remedy = "The new block has no `sha256`. Read `disk_encryption_key.0.sha256` of the source disk instead."
  }
}

rule "build-trigger" {
  resource = "google_cloudbuild_trigger"
  why      = <<-TEXT
    A build step's `args` is now a list. It is split at every single space, quoted or not, as 1.20 did. The guide leaves
    out that `trigger_template.project` is now `project_id`.
  TEXT

  rename "build.step.args" {
    to    = "args"
    value = split(" ", old)
  }

  rename "trigger_template.project" {
    to = "project_id"
  }
}

rule "function-trigger" {
  resource = "google_cloudfunctions_function"
  data     = "google_cloudfunctions_function"
  why      = <<-TEXT
    A function's bucket or topic is now an `event_trigger`. The event types are those that 1.20 sent, since any other
    replaces the function; the guide gives none for topics.
  TEXT

  nest "event_trigger" {
    argument "trigger_bucket" {
      to   = "resource"
      with = { event_type = "providers/cloud.storage/eventTypes/object.change" }
    }
    argument "trigger_topic" {
      to   = "resource"
      with = { event_type = "google.pubsub.topic.publish" }
    }
    argument "retry_on_failure" {
      to = "failure_policy.retry"
    }
  }
}

rule "image-timeout" {
  resource = "google_compute_image"
  why      = "An image's `create_timeout`, in minutes, is now `timeouts.create`."

  nest "timeouts" {
    argument "create_timeout" {
      to       = "create"
      value    = "${old}m"
      drop     = [0]
      replaces = true
    }
  }
}

rule "instance-timeout" {
  resource = "google_compute_instance"
  why      = "An instance's `create_timeout`, in minutes, is now `timeouts.create`. The guide leaves out that 4 meant \"not set\"."

  nest "timeouts" {
    argument "create_timeout" {
      to       = "create"
      value    = "${old}m"
      drop     = [4]
      replaces = true
    }
  }
}

rule "interface-addresses" {
  resource = ["google_compute_instance", "google_compute_instance_from_template", "google_compute_instance_template"]
  data     = "google_compute_instance"
  why      = "A network interface's `address` is now `network_ip`. The guide leaves out that `assigned_nat_ip` is now `nat_ip`."

  rename "network_interface.address" {
    to       = "network_ip"
    replaces = true
  }

  rename "network_interface.access_config.assigned_nat_ip" {
    to = "nat_ip"
  }
}

rule "instance-network" {
  resource = "google_compute_instance"
  why      = "An instance's own `network` block is gone, and 1.20 refuses it too. `network_interface.network` stays."
  effect   = "none"

  advise {
    set    = "network"
    remedy = "Write it as a `network_interface` block."
  }
}

rule "group-update-policy" {
  resource = ["google_compute_instance_group_manager", "google_compute_region_instance_group_manager"]
  why      = "A group manager's `rolling_update_policy` is now `update_policy`."

  rename "rolling_update_policy" {
    to = "update_policy"
  }
}

rule "regional-update-strategy" {
  resource = "google_compute_region_instance_group_manager"
  why      = "A regional group manager ignores `update_strategy`. The zonal one still uses it."

  remove {
    arguments = "update_strategy"
    reason    = "version 2 ignores it, and `google-beta` does not have it"
  }
}

rule "zonal-update-strategy" {
  resource = "google_compute_instance_group_manager"
  why      = "`update_strategy` does not go with versions, healing or an update policy. The guide leaves this out."
  effect   = "none"

  advise {
    set      = ["update_strategy", "auto_healing_policies"]
    together = true
    remedy   = "Delete it, and say in an `update_policy` block how instances are updated."
  }

  advise {
    set      = ["update_strategy", "rolling_update_policy"]
    together = true
    remedy   = "Delete it, and say in an `update_policy` block how instances are updated."
  }

  advise {
    set      = ["update_strategy", "version"]
    together = true
    remedy   = "Delete it, and say in an `update_policy` block how instances are updated."
  }
}

rule "private-cluster" {
  resource = "google_container_cluster"
  data     = "google_container_cluster"
  why      = "A private cluster's settings are now in `private_cluster_config`. The guide leaves out the name `enable_private_nodes`."
  effect   = "none"
  risk     = "A change to these replaces the cluster, and whether an older cluster reads back the same is not known. Read the plan."

  nest "private_cluster_config" {
    argument "private_cluster" {
      to   = "enable_private_nodes"
      drop = [false]
    }
    argument "master_ipv4_cidr_block" {
      drop = [""]
    }
  }
}

rule "node-pool-prefix" {
  resource = "google_container_node_pool"
  why      = "The guide is wrong to say that a node pool's `name_prefix` is gone. Version 2 keeps it, and no longer deprecates it."
  effect   = "none"

  advise {
    set         = "name_prefix"
    stays_valid = true
    remedy      = "It stays: version 2 keeps it, although the guide says otherwise. The guide's recipe with `random_id` can replace the pool."
  }
}

rule "endpoints-protoc" {
  resource = "google_endpoints_service"
  why      = "An endpoints service takes its descriptor in Base64."

  rename "protoc_output" {
    to    = "protoc_output_base64"
    value = base64encode(old)
  }
}

rule "dataproc-bucket" {
  resource = "google_dataproc_cluster"
  why      = "Dataproc no longer deletes the bucket that it generated, since other clusters may share it."
  effect   = "none"

  remove {
    arguments = "cluster_config.delete_autogen_bucket"
    values    = [false]
    reason    = "that is now the only behaviour"
  }

  remove {
    arguments = "cluster_config.delete_autogen_bucket"
    unless    = [false]
    reason    = "the provider has no such setting any more"
    risk      = "The generated bucket now outlives the cluster. Delete it yourself, or set `staging_bucket` to one that you manage."
  }
}

rule "custom-role-deleted" {
  resource = ["google_organization_iam_custom_role", "google_project_iam_custom_role"]
  why      = "A custom role's `deleted` is now read-only. The guide leaves `iam_` out of both type names."

  remove {
    arguments      = "deleted"
    values         = [false]
    stays_readable = true
    reason         = "it was the default"
    otherwise      = "To keep the role deleted, take the resource out of the code. To have it back, delete this line."
  }
}

rule "app-engine" {
  resource = "google_project"
  why      = "A project's `app_engine` block is now a resource, which must be imported."

  split_off "app_engine" {
    into     = "google_app_engine_application"
    link     = "project"
    id       = "project_id"
    required = "location_id"
  }
}

rule "project-policy" {
  resource = "google_project_iam_policy"
  why      = <<-TEXT
    A project's IAM policy is now always authoritative: the next apply strips every binding that is not listed, which
    can lock everybody out. The guide leaves out that `project` is now required.
  TEXT
  effect   = "changes_access"

  remove {
    arguments = ["authoritative", "disable_project"]
    beside    = { authoritative = true }
    reason    = "the policy was authoritative already"
    otherwise = "The policy would become authoritative. Use `google_project_iam_binding` or `_member`, or list every binding first."
  }

  fill "project" {
    from_provider = "project"
  }

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Check that `policy_data` lists every binding of the project, those of Google's service accounts and your own included."
  }

  advise {
    read   = "restore_policy"
    remedy = "Nothing replaces it: the old policy is no longer kept."
  }
}

rule "service-account-policy" {
  resource = "google_service_account"
  why      = "A service account no longer takes `policy_data`."
  effect   = "none"

  advise {
    set    = "policy_data"
    remedy = "Move it to `google_service_account_iam_policy`, which replaces all bindings, or to `_binding` or `_member`, which leave the others."
  }
}

rule "service-account-key-lookup" {
  data = "google_service_account_key"
  why  = "The data source's `service_account_id` is now `name`; it held the key's full name already. The guide leaves this out."

  rename "service_account_id" {
    to = "name"
  }
}

rule "address-timeouts" {
  resource = "google_compute_address"
  until    = "5.2.0"
  why      = "Before 5.2, an address has no update timeout, since nothing in it is updated. The guide leaves this out."

  remove {
    arguments = "timeouts.update"
    reason    = "the provider has no such setting any more"
  }
}

rule "global-address-timeouts" {
  resource = "google_compute_global_address"
  until    = "5.38.0"
  why      = "Before 5.38, a global address has no update timeout, since nothing in it is updated. The guide leaves this out."

  remove {
    arguments = "timeouts.update"
    reason    = "the provider has no such setting any more"
  }
}

rule "composer-zone" {
  resource = "google_composer_environment"
  until    = "3.90.0"
  why      = "A Composer environment's `node_config` must name its `zone`. The guide leaves this out."
  effect   = "none"

  advise {
    unset  = "config.node_config.zone"
    remedy = "Take it from the state. Another zone replaces the environment."
  }
}

rule "nat-subnetwork-ranges" {
  resource = "google_compute_router_nat"
  why      = "A NAT's `subnetwork` must have `source_ip_ranges_to_nat`. The guide leaves this out."
  effect   = "none"

  advise {
    unset  = "subnetwork.source_ip_ranges_to_nat"
    remedy = "List at least one range, as the state has it."
  }
}

rule "object-acl-conflict" {
  resource = "google_storage_object_acl"
  why      = "`predefined_acl` and `role_entity` now exclude each other. The guide leaves this out."
  effect   = "none"

  advise {
    set      = ["predefined_acl", "role_entity"]
    together = true
    remedy   = "Keep either this or `role_entity`."
  }
}

rule "bigtable-column-families" {
  resource = "google_bigtable_table"
  why      = "A table with a column family that the code lacks is now replaced. The guide calls the block `cluster_family`."
  effect   = "loses_data"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "List the table's families (`cbt ls TABLE`), and give each a `column_family` block. Otherwise the table and its data are replaced."
  }
}

rule "data-sources" {
  data   = ["google_compute_backend_service", "google_container_cluster", "google_project"]
  why    = "A data source that is built from a resource's schema loses what the resource lost."
  effect = "none"

  advise {
    read = [
      "app_engine", "custom_request_headers", "enable_binary_authorization", "enable_tpu", "pod_security_policy_config",
    ]
    stays_valid = true
    outcome     = "manual"
    remedy      = "Check that the target still has it. If not, read it through `google-beta`, or from the resource that replaced it."
  }
}

rule "lists-to-sets" {
  resource = [
    "google_bigquery_dataset", "google_compute_instance_group_manager", "google_compute_region_instance_group_manager",
    "google_compute_target_pool", "google_compute_url_map", "google_dataproc_cluster",
    "google_storage_default_object_acl", "google_storage_object_acl",
  ]
  why    = "Several lists are now sets, which have no order and no index. The guide leaves out those of group managers and URL maps."
  effect = "none"

  advise {
    read = [
      "access", "cluster_config.*.gce_cluster_config.*.tags", "host_rule.*.hosts", "instances", "named_port",
      "path_matcher.*.path_rule.*.paths", "role_entity",
    ]
    by_position = true
    stays_valid = true
    outcome     = "manual"
    remedy      = "Use the expression that the element is set to, or sort the set first."
  }
}

rule "url-map-id" {
  resource = "google_compute_url_map"
  why      = "A URL map's `map_id` is now a number. The guide leaves this out."
  effect   = "none"

  advise {
    read        = "map_id"
    stays_valid = true
    remedy      = "From Terraform 0.12 on, it no longer equals a string."
  }
}

rule "authoritative-metadata" {
  resource = ["google_compute_instance", "google_compute_instance_from_template", "google_compute_project_metadata"]
  why      = "The `metadata` of an instance or a project is now authoritative."
  effect   = "changes_in_place"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Metadata that was added elsewhere, such as SSH keys, is removed. Add it to the code, or list it in `ignore_changes`."
  }
}

rule "authoritative-settings" {
  resource = [
    "google_compute_url_map", "google_sql_database_instance", "google_storage_default_object_acl",
    "google_storage_object_acl",
  ]
  why    = "A URL map's rules, a SQL instance's `settings` and an object ACL's `role_entity` are now authoritative."
  effect = "changes_in_place"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Rules, settings or entities that were added elsewhere are taken back. Read the plan, and add those that should stay."
  }
}

rule "authoritative-bindings" {
  resource = [
    "google_billing_account_iam_binding", "google_folder_iam_binding", "google_kms_crypto_key_iam_binding",
    "google_kms_key_ring_iam_binding", "google_organization_iam_binding", "google_project_iam_binding",
    "google_pubsub_subscription_iam_binding", "google_pubsub_topic_iam_binding", "google_service_account_iam_binding",
    "google_spanner_database_iam_binding", "google_spanner_instance_iam_binding", "google_storage_bucket_iam_binding",
  ]
  why    = "A new IAM binding now replaces the role's members, and the plan does not show whom. The guide's list lacks buckets."
  effect = "none"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Existing bindings are not affected. Import a new one instead of creating it, if the role may have members."
  }
}

rule "backend-iap" {
  resource = "google_compute_backend_service"
  why      = "A backend service's `iap` secret is now read back."
  effect   = "changes_in_place"

  advise {
    set         = "iap"
    stays_valid = true
    remedy      = "The first plan may update the secret once. That is harmless."
  }
}

rule "changes-now-replace" {
  resource = ["google_bigtable_instance", "google_compute_firewall", "google_monitoring_uptime_check_config"]
  why      = "A change to a firewall's `direction`, an uptime check's `period` or a Bigtable `cluster` now replaces the resource. The guide leaves this out."
  effect   = "none"

  advise {
    set         = ["cluster", "direction", "period"]
    stays_valid = true
    remedy      = "Any later change to it replaces the resource."
  }
}

rule "dependent-services" {
  resource = "google_project_service"
  why      = "Disabling a service now fails where others depend on it. The guide leaves this out."
  effect   = "none"

  advise {
    unset       = "disable_dependent_services"
    stays_valid = true
    remedy      = "Set it to `true` if destroying this should still disable the services that depend on it."
  }
}

rule "certificate-key" {
  resource = "google_compute_ssl_certificate"
  why      = "The state now holds a hash of a certificate's `private_key`. The guide leaves this out."
  effect   = "changes_in_place"

  advise {
    read        = "private_key"
    stays_valid = true
    outcome     = "manual"
    remedy      = "This would give the hash. Use the expression that the key is set to."
  }
}

# Each of these stops at the release that gives `google` the feature again.

rule "beta-binary-authorization" {
  resource = ["google_binary_authorization_attestor", "google_binary_authorization_policy"]
  until    = "2.12.0"
  why      = "Binary Authorization is only in `google-beta`."

  switch_provider "google-beta" {}
}

rule "beta-analysis-note" {
  resource = "google_container_analysis_note"
  until    = "2.17.0"
  why      = "Container Analysis notes are only in `google-beta`."

  switch_provider "google-beta" {}
}

rule "beta-filestore" {
  resource = "google_filestore_instance"
  until    = "2.6.0"
  why      = "Filestore is only in `google-beta`."

  switch_provider "google-beta" {}
}

rule "beta-subnetwork-iam" {
  resource = ["google_compute_subnetwork_iam_binding", "google_compute_subnetwork_iam_member", "google_compute_subnetwork_iam_policy"]
  until    = "2.6.0"
  why      = "A subnetwork's IAM resources are only in `google-beta`."

  switch_provider "google-beta" {}
}

rule "beta-request-headers" {
  resource = "google_compute_backend_service"
  until    = "3.21.0"
  why      = "A backend service's `custom_request_headers` is only in `google-beta`."

  switch_provider "google-beta" {
    set  = "custom_request_headers"
    read = "custom_request_headers"
  }
}

rule "beta-forwarding-labels" {
  resource = ["google_compute_forwarding_rule", "google_compute_global_forwarding_rule"]
  until    = "3.85.0"
  why      = "A forwarding rule's `labels` are only in `google-beta`. The guide names only the global one."

  switch_provider "google-beta" {
    set  = "labels"
    read = ["labels", "label_fingerprint"]
  }
}

rule "beta-address-labels" {
  resource = "google_compute_address"
  until    = "5.2.0"
  why      = "An address's `labels` are only in `google-beta`. The guide leaves this out."

  switch_provider "google-beta" {
    set  = "labels"
    read = ["labels", "label_fingerprint"]
  }
}

rule "beta-global-address-labels" {
  resource = "google_compute_global_address"
  until    = "5.38.0"
  why      = "A global address's `labels` are only in `google-beta`. The guide leaves this out."

  switch_provider "google-beta" {
    set  = "labels"
    read = ["labels", "label_fingerprint"]
  }
}

rule "beta-service-label" {
  resource = "google_compute_forwarding_rule"
  until    = "2.4.0"
  why      = "A forwarding rule's `service_label` and `service_name` are only in `google-beta`. The guide leaves this out."

  switch_provider "google-beta" {
    set  = "service_label"
    read = ["service_label", "service_name"]
  }
}

rule "beta-peering-range" {
  resource = "google_compute_global_address"
  until    = "2.9.0"
  why      = "A global address's `network`, `prefix_length` and `purpose` are only in `google-beta`. The guide leaves this out."

  switch_provider "google-beta" {
    set = ["network", "prefix_length", "purpose"]
  }
}

rule "beta-firewall-logging" {
  resource = "google_compute_firewall"
  until    = "3.1.0"
  why      = "A firewall's `enable_logging` is only in `google-beta`. The guide leaves this out."

  switch_provider "google-beta" {
    set = "enable_logging"
  }
}

rule "beta-group-manager" {
  resource = ["google_compute_instance_group_manager", "google_compute_region_instance_group_manager"]
  until    = "2.19.0"
  why      = "A group manager's versions, healing and update policy are only in `google-beta`. The guide leaves out that it has no `instance_template` there."
  effect   = "none"

  switch_provider "google-beta" {
    set = ["version", "auto_healing_policies", "update_policy"]
  }

  advise {
    set      = ["instance_template", "auto_healing_policies"]
    together = true
    remedy   = "In `google-beta`, this goes into a `version` block, with a `name`. Or aim at 2.19 or later, where `google` has it all."
  }

  advise {
    set      = ["instance_template", "rolling_update_policy"]
    together = true
    remedy   = "In `google-beta`, this goes into a `version` block, with a `name`. Or aim at 2.19 or later, where `google` has it all."
  }
}

rule "beta-cluster-authorization" {
  resource = "google_container_cluster"
  until    = "3.6.0"
  why      = "A cluster's `enable_binary_authorization` is only in `google-beta`, even where it is false."

  switch_provider "google-beta" {
    set = "enable_binary_authorization"
  }
}

rule "beta-cluster-tpu" {
  resource = "google_container_cluster"
  until    = "3.41.0"
  why      = "A cluster's `enable_tpu` is only in `google-beta`, even where it is false."

  switch_provider "google-beta" {
    set = "enable_tpu"
  }
}

rule "beta-pod-security" {
  resource = "google_container_cluster"
  why      = "A cluster's `pod_security_policy_config` is only in `google-beta`, even where it is off."

  switch_provider "google-beta" {
    set = "pod_security_policy_config"
  }
}

rule "beta-node-taint" {
  resource = ["google_container_cluster", "google_container_node_pool"]
  until    = "2.19.0"
  why      = "A node's `taint` is only in `google-beta`. The guide calls it `taints`, and leaves out a cluster's own `node_pool`."

  switch_provider "google-beta" {
    set = ["node_config.taint", "node_pool.node_config.taint"]
  }
}

rule "beta-workload-metadata" {
  resource = ["google_container_cluster", "google_container_node_pool"]
  until    = "3.39.0"
  why      = "A node's `workload_metadata_config` is only in `google-beta`."

  switch_provider "google-beta" {
    set = ["node_config.workload_metadata_config", "node_pool.node_config.workload_metadata_config"]
  }
}

rule "beta-pods-per-node" {
  resource = ["google_container_cluster", "google_container_node_pool"]
  until    = "2.17.0"
  why      = "A node pool's `max_pods_per_node` is only in `google-beta`. The guide leaves out a cluster's own `node_pool`."

  switch_provider "google-beta" {
    set = ["max_pods_per_node", "node_pool.max_pods_per_node"]
  }
}
