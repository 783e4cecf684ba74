# Checked against the builds and the source of 3.90.0 and 4.84.0. No build of google-beta was run.
provider = "hashicorp/google"
also     = "google-beta"
since    = "4.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/google/latest/docs/guides/version_4_upgrade"

steps = [
  {
    text    = "Check who runs the plan: `credentials` in a provider block now wins over an access token in the environment."
    if_used = "provider.*.credentials"
  },
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
]

rule "bucket-location" {
  resource = "google_storage_bucket"
  why      = "A bucket must now name its `location`. It used to be `US`, whatever the provider's region."

  fill "location" {
    value = "US"
  }
}

rule "bucket-uniform-access" {
  resource = "google_storage_bucket"
  why      = "A bucket's `bucket_policy_only` is now `uniform_bucket_level_access`."

  rename "bucket_policy_only" {
    to = "uniform_bucket_level_access"
  }
}

rule "bucket-lookup-uniform-access" {
  data = "google_storage_bucket"
  why  = "A bucket's `bucket_policy_only` is now `uniform_bucket_level_access`."

  redirect "bucket_policy_only" {
    to = new.uniform_bucket_level_access
  }
}

rule "iam-project" {
  resource = "google_project_iam_{audit_config,binding,member}"
  why      = "A project's IAM resources must now name the `project`. They used to take the provider's."

  fill "project" {
    from_provider = "project"
    or_resource   = "google_service_account"
    or_data       = "google_client_config.project"
  }
}

rule "project-parent" {
  resource = "google_project"
  why      = "A project's `org_id` and `folder_id` now exclude each other when planning, and leaving both out no longer keeps the parent."
  effect   = "changes_in_place"

  advise {
    set         = ["org_id", "folder_id"]
    together    = true
    when        = old.org_id != null && old.folder_id != null && (shows(old.org_id, "") || shows(old.folder_id, ""))
    stays_valid = true
    outcome     = "manual"
    remedy      = "An empty string counts as set. Make the one that is empty null."
  }

  advise {
    set         = ["org_id", "folder_id"]
    together    = true
    when        = old.org_id != null && old.folder_id != null && !shows(old.org_id, "") && !shows(old.folder_id, "")
    stays_valid = true
    remedy      = "Make sure that one of the two is null. An empty string counts as set."
  }

  advise {
    unset       = "org_id"
    when        = written(old.folder_id) && old.folder_id == null
    stays_valid = true
    remedy      = "If the project is in an organization or a folder, set `org_id` or `folder_id` to the value that is in the state."
  }
}

rule "project-without-parent" {
  resource = "google_project"
  why      = "A project that names neither `org_id` nor `folder_id` no longer keeps its parent. The plan takes it out of the organization or folder whose policies and roles it inherits."
  effect   = "changes_access"

  advise {
    unset       = "org_id"
    when        = !written(old.folder_id)
    stays_valid = true
    remedy      = "If the project has a parent, set `org_id` or `folder_id` to the value that is in the state. Otherwise put `org_id` in `ignore_changes`."
  }
}

rule "bigquery-service" {
  resource = "google_project_service"
  why      = "The service `bigquery-json.googleapis.com` is now `bigquery.googleapis.com`, and the old name is refused."
  effect   = "replaces"

  advise {
    set      = "service"
    matching = "bigquery-json.googleapis.com"
    remedy   = "Write `bigquery.googleapis.com`. If the plan would replace the resource, which disables BigQuery, take it out of the state first."
  }
}

rule "firewall-source" {
  resource = "google_compute_firewall"
  why      = "An ingress rule must now name a source. Without one, it let in traffic from every address."
  effect   = "none"
  risk     = "The rule is open to the whole internet, as it was before. Narrow `source_ranges` if that was not meant."

  fill "source_ranges" {
    value = ["0.0.0.0/0"]
    when  = !written(old.source_tags) && !written(old.source_service_accounts) && (!written(old.direction) || shows(old.direction, "INGRESS")) && old.direction != "EGRESS"
  }
}

rule "trace-scopes" {
  resource = "google_compute_instance{,_template}"
  why      = "The scope aliases `trace-append` and `trace-ro` are gone. What takes their place names the same scopes."

  respell {
    paths   = "service_account.scopes"
    renamed = { trace-append = "trace", trace-ro = "https://www.googleapis.com/auth/trace.readonly" }
  }
}

rule "snapshot-disk-link" {
  resource = "google_compute_snapshot"
  why      = "A snapshot has no `source_disk_link` any more. The link is put together from its project, zone and disk."

  redirect "source_disk_link" {
    to = "https://www.googleapis.com/compute/v1/projects/${new.project}/zones/${new.zone}/disks/${basename(new.source_disk)}"
  }
}

rule "kms-self-link" {
  resource = "google_kms_{crypto_key,key_ring}"
  data     = "google_kms_{crypto_key,key_ring}"
  why      = "Keys and key rings have no `self_link` any more. Their `id` is the full name."

  redirect "self_link" {
    to = new.id
  }
}

rule "subscription-path" {
  resource = "google_pubsub_subscription"
  why      = "A subscription has no `path` any more. Its `id` has the same value."

  redirect "path" {
    to = new.id
  }
}

rule "sql-version" {
  resource = "google_sql_database_instance"
  why      = "A SQL instance must now name its `database_version`. It used to be `MYSQL_5_6`."

  fill "database_version" {
    value = "MYSQL_5_6"
  }
}

rule "sql-first-generation" {
  resource = "google_sql_database_instance"
  why      = "The settings of first-generation SQL instances are gone, as are such instances."

  remove {
    arguments = "settings.{authorized_gae_applications,crash_safe_replication,replication_type}"
    reason    = "it applied only to first-generation instances, which Google has shut down"
  }
}

rule "sql-drift" {
  resource = "google_sql_database_instance"
  why      = "A SQL instance's `availability_type`, `activation_policy` and `disk_type` now default to `ZONAL`, `ALWAYS` and `PD_SSD`, in place of whatever is deployed."
  effect   = "disrupts"

  advise {
    unset       = "settings.availability_type"
    when        = is_imported()
    stays_valid = true
    remedy      = "If one of them was changed outside Terraform, such as by switching on high availability, set it, or the plan takes that back."
  }
}

rule "spanner-nodes" {
  resource = "google_spanner_instance"
  why      = "A Spanner instance must now have `num_nodes` or `processing_units`. It used to get one node."
  effect   = "none"

  pin "num_nodes" {
    value = 1
    when  = old.processing_units == null
  }
}

rule "spanner-lookup" {
  data = "google_spanner_instance"
  why  = "The data source no longer takes arguments that only describe an instance."

  remove {
    arguments      = ["force_destroy", "labels", "num_nodes", "processing_units"]
    reason         = "it had no say in which instance is found"
    stays_readable = true
  }
}

rule "app-entrypoint" {
  resource = "google_app_engine_standard_app_version"
  why      = "An App Engine version must now have an `entrypoint`."
  effect   = "none"

  advise {
    unset  = "entrypoint"
    remedy = "Add an `entrypoint` block whose `shell` is the command that starts the application."
  }
}

rule "patch-selection" {
  resource = "google_os_config_patch_deployment"
  until    = "4.84.0"
  why      = "Before 4.84, a Windows update takes `classifications` or `excludes`, but not both."
  effect   = "none"

  advise {
    set      = "patch_config.windows_update.{classifications,excludes}"
    together = true
    remedy   = "Aim at 4.84 or later, which takes both again."
  }
}

rule "sql-lookup-first-generation" {
  data = "google_sql_database_instance"
  why  = "The settings of first-generation SQL instances are gone, as are such instances."

  gone {
    paths  = "settings.{authorized_gae_applications,crash_safe_replication,replication_type}"
    remedy = "Stop reading it: it says nothing about a second-generation instance."
  }
}

rule "key-ring-lookup-id" {
  data   = "google_kms_key_ring"
  why    = "The `id` of this data source is now the key ring's full name, and no longer `project/location/name`."
  effect = "changes_in_place"

  advise {
    read        = "id"
    stays_valid = true
    remedy      = "A key's `key_ring` takes both forms. Check any other use."
  }
}

rule "endpoints-4" {
  provider_block = true
  why            = "The provider no longer calls these APIs, or versions of them."
  effect         = "none"

  gone {
    paths  = "{compute,container,dataproc}_beta_custom_endpoint"
    remedy = "Set the service's endpoint without `_beta`, with `v1` in its path."
  }

  advise {
    set    = "{runtime_config,runtimeconfig}_custom_endpoint"
    remedy = "Only `google-beta` calls Runtime Configurator. Keep it in that provider's block alone."
  }
}

rule "beta-runtime-config" {
  resource = ["google_runtimeconfig_{config,variable}", "google_runtimeconfig_config_iam_{binding,member,policy}"]
  data     = "google_runtimeconfig_config"
  why      = "Runtime Configurator is only in `google-beta`."

  switch_provider "google-beta" {}
}

rule "beta-min-ready" {
  resource = "google_compute_{,region_}instance_group_manager"
  why      = "An update policy's `min_ready_sec` is only in `google-beta`."

  switch_provider "google-beta" {
    set = "update_policy.min_ready_sec"
  }
}

rule "beta-display" {
  resource = "google_compute_instance_template"
  data     = "google_compute_instance_template"
  why      = "A template's `enable_display` is only in `google-beta`."

  switch_provider "google-beta" {
    set  = "enable_display"
    read = "enable_display"
  }
}
