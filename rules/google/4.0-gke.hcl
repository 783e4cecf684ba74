# Checked against the builds and the source of 3.90.0 and 4.84.0. No build of google-beta was run.
provider = "hashicorp/google"
also     = "google-beta"
since    = "4.0.0"

rule "workload-pool" {
  resource = "google_container_cluster"
  data     = "google_container_cluster"
  why      = "Workload Identity's `identity_namespace` is now `workload_pool`."

  rename "workload_identity_config.identity_namespace" {
    to = "workload_pool"
  }
}

rule "shielded-nodes" {
  resource = "google_container_cluster"
  why      = "A cluster's `enable_shielded_nodes` now defaults to true, and switching it recreates every node. Version 3 created clusters with it off."
  effect   = "replaces"

  ignore "enable_shielded_nodes" {
    when      = old.enable_autopilot == null
    otherwise = <<-TEXT
      If Shielded Nodes were switched on outside Terraform, the plan shows a change: then set it to true.
    TEXT
  }

  pin "enable_shielded_nodes" {
    value = false
    when  = old.enable_autopilot == null
  }
}

rule "shielded-nodes-conflict" {
  resource = "google_container_cluster"
  why      = "A cluster's `enable_shielded_nodes` now defaults to true, and switching it recreates every node. It cannot be set beside `enable_autopilot`, even where that is false."
  effect   = "replaces"

  advise {
    set         = "enable_autopilot"
    when        = !old.enable_autopilot
    stays_valid = true
    remedy      = "For a standard cluster, make `enable_autopilot` null, and set `enable_shielded_nodes` to the value that is in the state."
  }
}

rule "basic-auth" {
  resource = "google_container_cluster"
  why      = "GKE has had no basic authentication since 1.19, so `master_auth` has no `username` and `password`. The block may only stay with a `client_certificate_config`; its outputs are there without it."
  differs  = "master_auth"

  remove {
    arguments = "master_auth"
    only_if   = old.master_auth && old.master_auth.client_certificate_config == null
    reason    = "it held only basic authentication, which GKE no longer has"
  }

  rewrite "master_auth" {
    takes  = ["username", "password"]
    drops  = ["username", "password"]
    reason = "GKE has no basic authentication any more"

    write {}
  }
}

rule "basic-auth-readers" {
  resource = "google_container_cluster"
  data     = "google_container_cluster"
  why      = "GKE has had no basic authentication since 1.19, so `master_auth` has no `username` and `password`."
  effect   = "none"

  advise {
    read   = "master_auth.*.{username,password}"
    remedy = "Log in with a token, such as `access_token` of the data source `google_client_config`."
  }
}

rule "client-certificate" {
  resource = "google_container_cluster"
  why      = "A `master_auth` block must now have a `client_certificate_config`."
  effect   = "none"

  advise {
    unset  = "master_auth.client_certificate_config"
    when   = old.master_auth == null
    remedy = "Delete the `master_auth` block. Its outputs are there without it."
  }
}

rule "workload-metadata" {
  resource = "google_container_{cluster,node_pool}"
  why      = "A node's `node_metadata` is now `mode`: `GKE_METADATA_SERVER` is `GKE_METADATA`, and `EXPOSE` is `GCE_METADATA`. There is no mode for `SECURE`."

  rewrite "{,node_pool.}node_config.workload_metadata_config" {
    takes     = ["node_metadata", "mode"]
    only_if   = !shows(old.node_metadata, "SECURE")
    otherwise = "Set `mode`: `GKE_METADATA` for `GKE_METADATA_SERVER`, `GCE_METADATA` for `EXPOSE`. Metadata concealment (`SECURE`) has no mode: move to Workload Identity and `GKE_METADATA`."

    write {
      mode = coalesce(old.mode, lookup({ GKE_METADATA_SERVER = "GKE_METADATA", EXPOSE = "GCE_METADATA", UNSPECIFIED = "MODE_UNSPECIFIED" }, old.node_metadata, old.node_metadata))
    }
  }

  keeps "{,node_pool.}node_config.workload_metadata_config" {
    equal = (
      coalesce(old.mode, lookup({
        GKE_METADATA_SERVER = "GKE_METADATA"
        EXPOSE              = "GCE_METADATA"
        UNSPECIFIED         = "MODE_UNSPECIFIED"
      }, coalesce(old.node_metadata, "none"), old.node_metadata)) ==
      new.mode
    )
  }
}

rule "cluster-instance-groups" {
  resource = "google_container_cluster"
  data     = "google_container_cluster"
  why      = "A cluster has no `instance_group_urls` any more. Its node pools list the same groups as `managed_instance_group_urls`."

  redirect "instance_group_urls" {
    to = flatten(new.node_pool[*].managed_instance_group_urls)
  }
}

rule "cluster-lookup-4" {
  data   = "google_container_cluster"
  why    = "The data source loses what the cluster lost."
  effect = "none"

  gone {
    paths  = "{,node_pool.}node_config.workload_metadata_config.node_metadata"
    remedy = "Read `mode`, which is `GKE_METADATA` for `GKE_METADATA_SERVER` and `GCE_METADATA` for `EXPOSE`."
  }

  advise {
    read        = "pod_security_policy_config"
    stays_valid = true
    outcome     = "manual"
    remedy      = "Only `google-beta` has it, and GKE 1.25 dropped pod security policies. Stop reading it."
  }
}
