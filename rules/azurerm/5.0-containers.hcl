# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

rule "aks-node-provisioning" {
  resource = "azurerm_kubernetes_cluster"
  why      = "`node_provisioning_profile` is now required. A cluster without it has the mode `Manual`."
  steps    = <<-TEXT
    If node auto-provisioning was switched on for a cluster outside Terraform, change its new `mode` to `Auto`.
  TEXT

  # A `dynamic` block may make nothing, so a second one covers that case.
  rewrite {
    takes = "node_provisioning_profile"
    when  = !coalesce(old.node_provisioning_profile, false)

    write {
      node_provisioning_profile {
        _each = old.node_provisioning_profile
        _copy = ["mode", "default_node_pools"]
      }

      node_provisioning_profile {
        _when = !coalesce(old.node_provisioning_profile, false)
        mode  = "Manual"
      }
    }
  }

  fill "node_provisioning_profile" {
    write {
      node_provisioning_profile {
        mode = "Manual"
      }
    }
  }

  keeps {
    equal = [
      coalesce(old.node_provisioning_profile.mode, "Manual") == new.node_provisioning_profile.mode,
      coalesce(old.node_provisioning_profile.default_node_pools, "Auto") == new.node_provisioning_profile.default_node_pools,
    ]
  }
}

# No value is safe to pin: Azure chose by the cluster's version, and false replaces a cluster that has the issuer.
rule "aks-oidc-issuer" {
  resource = "azurerm_kubernetes_cluster"
  why      = <<-TEXT
    `oidc_issuer_enabled` now defaults to true. Switching it on changes the issuer of a cluster's service account tokens,
    and cannot be undone.
  TEXT
  effect   = "disrupts"

  ignore "oidc_issuer_enabled" {
    when      = !coalesce(old.workload_identity_enabled, false)
    otherwise = <<-TEXT
      Give each cluster the value that is in its state, in place of null. False replaces a cluster that has the issuer, as
      those made on Kubernetes 1.34 or later do.
    TEXT
  }
}

rule "registry-global-routing" {
  resource = "azurerm_container_registry"
  why      = "A replica's `regional_endpoint_enabled` is now `global_endpoint_routing_enabled`, which is required."

  rewrite "georeplications" {
    takes = "regional_endpoint_enabled"

    write {
      global_endpoint_routing_enabled = coalesce(old.regional_endpoint_enabled, false)
    }
  }

  fill "georeplications.global_endpoint_routing_enabled" {
    value = false
  }

  keeps "georeplications" {
    equal = (old.regional_endpoint_enabled == true) == new.global_endpoint_routing_enabled
  }
}

rule "registry-content-trust" {
  resource = "azurerm_container_registry"
  effect   = "none"
  why      = "Azure is retiring Docker Content Trust, and the provider no longer manages it."

  remove {
    arguments = "trust_policy_enabled"
    reason    = "an existing registry keeps its setting"
  }

  advise {
    set     = "trust_policy_enabled"
    when    = shows(old.trust_policy_enabled, true)
    outcome = "note"
    remedy  = "A new registry will not have content trust. Sign images with the Notary Project instead."
  }
}

rule "registry-task-identity" {
  resource = "azurerm_container_registry_task"
  effect   = "none"
  why      = "The `identity` of a custom credential must now be `[system]` or the id of a user-assigned identity."

  advise {
    set      = "registry_credential.custom.identity"
    matching = "????????-????-????-????-????????????"
    remedy   = "Give the `id` of the `azurerm_user_assigned_identity`, in place of its client id."
  }
}

rule "container-environment-logs" {
  resource = "azurerm_container_app_environment"
  why      = "A workspace no longer implies `logs_destination`. The provider refuses one without the other."

  fill "logs_destination" {
    when  = written(old.log_analytics_workspace_id) && !shows(old.log_analytics_workspace_id, null)
    value = "log-analytics"
  }
}

# A condition on an id is unknown while the workspace is being created, which the provider refuses. So it is written only
# where the code shows that the id can be null.
rule "container-environment-optional-logs" {
  resource = "azurerm_container_app_environment"
  why      = "A workspace no longer implies `logs_destination`. The provider refuses one without the other."

  fill "logs_destination" {
    when  = written(old.log_analytics_workspace_id) && shows(old.log_analytics_workspace_id, null)
    value = old.log_analytics_workspace_id == null ? null : "log-analytics"
  }

  keeps {
    when  = old.log_analytics_workspace_id == null
    equal = (old.logs_destination == "log-analytics") == (new.logs_destination == "log-analytics")
  }
}

rule "container-probe-grace-period" {
  resource = ["azurerm_container_app", "azurerm_container_app_job"]
  data     = "azurerm_container_app"
  why      = "A probe no longer has the output `termination_grace_period_seconds`."

  gone {
    paths  = "template.container.{liveness,startup}_probe.termination_grace_period_seconds"
    remedy = "Read `template[0].termination_grace_period_seconds` of a container app instead."
  }
}
