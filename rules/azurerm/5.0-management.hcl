# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

rule "log-workspace-access-5" {
  resource = "azurerm_log_analytics_workspace"
  why      = "Access from the internet is now set with a word, since it has a third state."
  steps    = <<-TEXT
    If the plan changes a Log Analytics workspace from `SecuredByPerimeter`, write that word for `Disabled`. Version 4
    showed both as false.
  TEXT

  rewrite {
    takes = "internet_ingestion_enabled"

    write {
      internet_ingestion_access_type = coalesce(old.internet_ingestion_enabled, true) ? "Enabled" : "Disabled"
    }
  }

  rewrite {
    takes = "internet_query_enabled"

    write {
      internet_query_access_type = coalesce(old.internet_query_enabled, true) ? "Enabled" : "Disabled"
    }
  }

  redirect "internet_ingestion_enabled" {
    to = new.internet_ingestion_access_type == "Enabled"
  }

  redirect "internet_query_enabled" {
    to = new.internet_query_access_type == "Enabled"
  }

  keeps {
    equal = [
      old.internet_ingestion_enabled == (new.internet_ingestion_access_type == "Enabled"),
      old.internet_query_enabled == (new.internet_query_access_type == "Enabled"),
    ]
  }
}

rule "log-linked-storage-5" {
  resource = "azurerm_log_analytics_linked_storage_account"
  why      = "The argument has a new name, and the same meaning."
  differs  = "workspace_resource_id"

  rename "workspace_resource_id" {
    to = "workspace_id"
  }
}

rule "grafana-5" {
  resource = "azurerm_dashboard_grafana"
  why      = "Grafana 11 and the `Essential` plan are no longer accepted."
  effect   = "none"

  advise {
    set    = "grafana_major_version"
    when   = shows(old.grafana_major_version, "11", 11)
    remedy = "Set 12 or 13. That upgrades an instance which still runs 11, and cannot be undone."
  }

  advise {
    set    = "sku"
    when   = shows(old.sku, "Essential")
    remedy = <<-TEXT
      Move the instance to `Standard` in Azure first, which costs more, and then write that. Changing it only in the
      code replaces the instance, with its dashboards.
    TEXT
  }
}

rule "role-definition-lookup-5" {
  data   = "azurerm_role_definition"
  why    = <<-TEXT
    For a role that is looked up by `name`, `role_definition_id` is now a UUID, and no longer the id in Resource Manager.
    That would replace a role assignment which reads it. `id` has the old value.
  TEXT
  effect = "replaces"

  redirect "role_definition_id" {
    to          = new.id
    when        = written(old.name)
    stays_valid = true
  }
}

rule "security-automation-actions-5" {
  resource = "azurerm_security_center_automation"
  why      = "An action's `type` is now required, and takes only Azure's own names."
  effect   = "none"

  respell {
    paths   = "action.type"
    values  = ["EventHub", "LogicApp"]
    renamed = { "loganalytics" = "Workspace" }
  }

  advise {
    unset  = "action.type"
    remedy = "Set `EventHub`, `LogicApp` or `Workspace`, by what `resource_id` names."
  }
}

rule "fusion-rule-name-5" {
  resource = "azurerm_sentinel_alert_rule_fusion"
  why      = "Azure has only one fusion rule, with a fixed name."

  remove {
    arguments = "name"
    reason    = "a rule that exists is found by its id"
  }
}

rule "cost-alert-lengths-5" {
  resource = ["azurerm_cost_anomaly_alert", "azurerm_cost_management_scheduled_action"]
  why      = "`display_name` now takes at most 25 characters, and `email_subject` 50."
  effect   = "none"

  advise {
    set      = "display_name"
    matching = "??????????????????????????*"
    remedy   = "Shorten it to 25 characters."
  }

  advise {
    set      = "email_subject"
    matching = "???????????????????????????????????????????????????*"
    remedy   = "Shorten it to 50 characters."
  }
}

rule "vault-alerts" {
  resource = "azurerm_recovery_services_vault"
  since    = "4.75.0"
  why      = "A `monitoring` block now switches on the alerts and the mail of Site Recovery by default."
  effect   = "changes_in_place"
  adds = [
    "monitoring.alerts_for_all_{failover,replication}_issues_enabled",
    "monitoring.email_notifications_for_site_recovery_enabled",
  ]

  advise {
    unset = [
      "monitoring.alerts_for_all_{failover,replication}_issues_enabled",
      "monitoring.email_notifications_for_site_recovery_enabled",
    ]
    stays_valid = true
    remedy      = "If the plan switches on one that you do not want, set it to false."
  }
}

rule "vault-soft-delete-5" {
  resource = "azurerm_recovery_services_vault"
  why      = "Azure now always keeps deleted backups for a while."
  effect   = "changes_in_place"

  remove {
    arguments = "soft_delete_enabled"
    reason    = "the provider leaves it to Azure"
  }

  advise {
    set     = "soft_delete_enabled"
    when    = shows(old.soft_delete_enabled, false)
    outcome = "note"
    remedy  = "Expect Azure to switch soft delete on, at the latest with the next change to the vault."
  }
}

rule "recovery-agent-updates-5" {
  resource = "azurerm_site_recovery_protection_container_mapping"
  why      = "An `automatic_update` block now switches the updates on by being there, and must name its account."
  effect   = "changes_in_place"

  remove {
    arguments = "automatic_update.enabled"
    only_if   = old.enabled
    reason    = "the block now means the same"
    otherwise = "Delete the whole block where `enabled` is false, and only the argument where it is true."
  }

  advise {
    set         = "automatic_update"
    when        = !written(old.automatic_update.enabled)
    stays_valid = true
    outcome     = "manual"
    remedy      = "Without `enabled`, the block meant that updates are off. Delete it to keep them off."
  }

  advise {
    unset  = "automatic_update.automation_account_id"
    when   = old.automatic_update.enabled
    remedy = "Set the id of the Automation account that runs the updates."
  }
}

rule "recovery-addresses-5" {
  resource = "azurerm_site_recovery_replicated_vm"
  why      = "The addresses of a network interface are now in an `ip_configuration` block."
  effect   = "changes_in_place"
  risk     = <<-TEXT
    The interfaces are now compared in Azure's order, and the `failover_test_` arguments are no longer filled in from
    Azure. Where the plan changes an interface, write what the state has.
  TEXT

  nest "network_interface.ip_configuration" {
    argument "target_subnet_name" {}
    argument "target_static_ip" {}
    argument "recovery_public_ip_address_id" {}
    argument "recovery_load_balancer_backend_address_pool_ids" {}
    argument "failover_test_subnet_name" {}
    argument "failover_test_static_ip" {}
    argument "failover_test_public_ip_address_id" {}
  }

  change_type {
    paths = "network_interface"
    to    = "list"
  }

  advise {
    set         = "network_interface"
    when        = is_argument(old.network_interface)
    stays_valid = true
    outcome     = "manual"
    remedy      = "In each object, move all but `source_network_interface_id` into a list `ip_configuration`."
  }
}

rule "dedicated-host-license-5" {
  resource = "azurerm_dedicated_host"
  why      = "`license_type` no longer takes `None`. Leaving it out means the same."
  effect   = "none"
  differs  = "license_type"

  remove {
    arguments = "license_type"
    values    = "None"
    reason    = "leaving it out means the same"
  }

  advise {
    set    = "license_type"
    when   = shows(old.license_type, "None") && old.license_type != "None"
    remedy = "Write `null` for `None` where the value comes from."
  }
}

rule "local-gateway-addresses-5" {
  resource = "azurerm_local_network_gateway"
  why      = "`address_space` is now a set, which has no order."
  effect   = "none"

  change_type {
    paths = "address_space"
    to    = "set"
  }
}

rule "express-route-security-5" {
  resource = "azurerm_express_route_connection"
  why      = <<-TEXT
    `internet_security_enabled` now defaults to false. Before, a connection kept what a secured hub had set, and with it
    the default route through the firewall.
  TEXT
  effect   = "changes_access"

  ignore "internet_security_enabled" {
    otherwise = "Set the value that is in the state."
  }
}

rule "palo-alto-plan-5" {
  resource = "azurerm_palo_alto_next_generation_firewall_virtual_{hub,network}_{local_rulestack,panorama}"
  why      = "`plan_id` has another default, which would move the firewall to another billing plan."
  effect   = "disrupts"

  pin "plan_id" {
    value = "panw-cloud-ngfw-payg"
  }
}

rule "netapp-oracle-identifier" {
  resource = "azurerm_netapp_volume_group_oracle"
  since    = "4.76.0"
  why      = "`application_identifier` now takes 3 to 12 characters, of which the first is a letter."
  effect   = "none"

  advise {
    set      = "application_identifier"
    matching = "{?,??,[!a-zA-Z]*}"
    remedy   = "Write a longer one, and add it to `ignore_changes`, since changing it replaces the group."
  }
}

# Types that are gone, and have no successor which takes over the same object.

rule "packet-capture-5" {
  resource = "azurerm_network_packet_capture"
  why      = "This type has given way to one for each kind of target."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Use `azurerm_virtual_machine_packet_capture`, with `network_watcher_id`, `virtual_machine_id` and
      `maximum_capture_duration_in_seconds`, or the type for a scale set. Then run `terraform state rm` on the old
      address, and import the capture at the new one.
    TEXT
  }
}

rule "defender-provisioning-5" {
  resource = "azurerm_security_center_auto_provisioning"
  why      = "Azure has retired the Log Analytics agent, which this setting installed."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Run `terraform state rm` on the resource, and delete its block. Defender for Cloud no longer needs it."
  }
}

rule "automation-updates-5" {
  resource = "azurerm_automation_software_update_configuration"
  why      = "Azure has retired the update management of Automation."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Schedule the updates with an `azurerm_maintenance_configuration`. Destroy this while still on 4.x, or run
      `terraform state rm` and delete the block.
    TEXT
  }
}

rule "batch-certificates-5" {
  resource = "azurerm_batch_certificate"
  data     = "azurerm_batch_certificate"
  why      = "Azure has retired certificates in Batch accounts."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Keep the certificate in a key vault, and fetch it with the Key Vault extension of the pool. Destroy this while
      still on 4.x, or run `terraform state rm` and delete the block.
    TEXT
  }
}

rule "retired-services-5" {
  resource = [
    "azurerm_hpc_cache",
    "azurerm_hpc_cache_{access_policy,blob_nfs_target,blob_target,nfs_target}",
    "azurerm_maps_creator",
    "azurerm_orbital_{contact,contact_profile,spacecraft}",
  ]
  why    = "Azure has retired HPC Cache, Maps Creator and Orbital."
  effect = "none"

  advise {
    declared = true
    remedy   = "Destroy it while still on 4.x, or run `terraform state rm` and delete the block."
  }
}

rule "voice-services" {
  resource = ["azurerm_voice_services_communications_gateway", "azurerm_voice_services_communications_gateway_test_line"]
  since    = "4.77.0"
  why      = "The provider has dropped Communications Gateway."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Run `terraform state rm` on the resource, and delete its block."
  }
}
