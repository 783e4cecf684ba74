# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/azurerm/3.117.1/docs/guides/3.0-upgrade-guide"

steps = [
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
  "Stop if the plan replaces anything. Zones and identities that the code does not name are now removed.",
  {
    text    = "Destroying a resource group now fails while it holds resources that Terraform does not manage. To allow it, set `prevent_deletion_if_contains_resources = false` in the provider's `features.resource_group`."
    if_used = "azurerm_resource_group"
  },
]

rule "provider-settings-3" {
  provider_block = true
  why            = <<-TEXT
    The provider always signs in through MSAL and checks its credentials, and `metadata_url` is now `metadata_host`.
  TEXT

  rename "metadata_url" {
    to = "metadata_host"
  }

  remove {
    arguments = "use_msal"
    reason    = "the provider always signs in that way now"
  }

  remove {
    arguments = "skip_credentials_validation"
  }
}

rule "key-vault-features" {
  provider_block = true
  why            = <<-TEXT
    Keys, secrets and certificates followed the vault's own settings for purging and recovery. Each now has its own,
    and all default to true, so a destroyed secret would be purged for good.
  TEXT
  effect         = "loses_data"

  pin "features.key_vault.purge_soft_delete_on_destroy" {
    value = false
    when  = written(old.recover_soft_deleted_key_vaults)
  }

  pin "features.key_vault.recover_soft_deleted_key_vaults" {
    value = false
    when  = written(old.purge_soft_delete_on_destroy)
  }

  pin "features.key_vault.purge_soft_deleted_{certificates,keys,secrets}_on_destroy" {
    value = false
    when  = !old.purge_soft_delete_on_destroy
  }

  pin "features.key_vault.recover_soft_deleted_{certificates,keys,secrets}" {
    value = false
    when  = !old.recover_soft_deleted_key_vaults
  }

  keeps "features.key_vault" {
    when = old.purge_soft_delete_on_destroy != null || old.recover_soft_deleted_key_vaults != null

    equal = [
      (
        coalesce(old.purge_soft_deleted_certificates_on_destroy, old.purge_soft_delete_on_destroy, false) ==
        (new.purge_soft_deleted_certificates_on_destroy != false)
      ),
      (
        coalesce(old.recover_soft_deleted_certificates, old.recover_soft_deleted_key_vaults, false) ==
        (new.recover_soft_deleted_certificates != false)
      ),
      (
        coalesce(old.purge_soft_deleted_keys_on_destroy, old.purge_soft_delete_on_destroy, false) ==
        (new.purge_soft_deleted_keys_on_destroy != false)
      ),
      (
        coalesce(old.recover_soft_deleted_keys, old.recover_soft_deleted_key_vaults, false) ==
        (new.recover_soft_deleted_keys != false)
      ),
      (
        coalesce(old.purge_soft_deleted_secrets_on_destroy, old.purge_soft_delete_on_destroy, false) ==
        (new.purge_soft_deleted_secrets_on_destroy != false)
      ),
      (
        coalesce(old.recover_soft_deleted_secrets, old.recover_soft_deleted_key_vaults, false) ==
        (new.recover_soft_deleted_secrets != false)
      ),
    ]
  }
}

rule "workspace-deletion-3" {
  resource = "azurerm_log_analytics_workspace"
  until    = "4.0.0"
  why      = "Destroying a Log Analytics workspace now deletes it for good, where it could be recovered for 14 days."
  effect   = "loses_data"

  advise {
    declared    = true
    stays_valid = true
    remedy      = <<-TEXT
      To keep that, set `permanently_delete_on_destroy = false` in the provider's `features.log_analytics_workspace`.
    TEXT
  }
}

rule "api-management-lifecycle" {
  resource = "azurerm_api_management"
  why      = <<-TEXT
    Destroying an API Management service now purges it, and a new one comes without the sample API and products.
  TEXT
  effect   = "loses_data"

  advise {
    declared    = true
    stays_valid = true
    remedy      = <<-TEXT
      To keep a destroyed service recoverable, set `purge_soft_delete_on_destroy = false` in the provider's
      `features.api_management`.
    TEXT
  }
}

rule "key-vault-soft-delete" {
  resource = "azurerm_key_vault"
  data     = "azurerm_key_vault"
  why      = "Soft delete is always on in a Key Vault."

  remove {
    arguments = "soft_delete_enabled"
  }
}

rule "key-curve" {
  resource = "azurerm_key_vault_key"
  why      = "The curve `SECP256K1` is now called `P-256K`."

  respell {
    paths   = "curve"
    renamed = { SECP256K1 = "P-256K" }
  }
}

rule "identity-both-kinds" {
  resource = [
    "azurerm_data_factory",
    "azurerm_machine_learning_{compute_cluster,compute_instance,inference_cluster,synapse_spark}",
    "azurerm_storage_account",
  ]
  why = "The type for both kinds of identity now has a space after its comma."

  respell {
    paths   = "identity.type"
    renamed = { "SystemAssigned,UserAssigned" = "SystemAssigned, UserAssigned" }
  }
}

rule "certificate-key-usage" {
  resource = "azurerm_key_vault_certificate"
  why      = "`key_usage` is now a set."

  change_type {
    paths = "certificate_policy.x509_certificate_properties.key_usage"
    to    = "set"
  }
}

rule "management-group-name" {
  resource = "azurerm_management_group"
  data     = "azurerm_management_group"
  why      = "`group_id` is now `name`."

  rename "group_id" {
    to = "name"
  }
}

rule "policy-management-group" {
  resource = ["azurerm_policy_definition", "azurerm_policy_set_definition"]
  why      = "A policy definition now takes its management group's resource id, where it took the name."
  effect   = "none"

  rewrite {
    takes = "management_group_id"

    write {
      management_group_id = "/providers/Microsoft.Management/managementGroups/${basename(old.management_group_id)}"
    }
  }

  rewrite {
    takes = "management_group_name"

    write {
      management_group_id = "/providers/Microsoft.Management/managementGroups/${old.management_group_name}"
    }
  }

  advise {
    read        = "management_group_id"
    stays_valid = true
    remedy      = "It is now the resource id. Put `basename` around it where the name is needed."
  }

  keeps {
    equal = coalesce(old.management_group_name, old.management_group_id.name) == new.management_group_id.name
  }
}

rule "policy-lookup-group" {
  data = "azurerm_policy_definition"
  why  = "The look-up's `management_group_id`, which took a name, is now `management_group_name`."

  rename "management_group_id" {
    to = "management_group_name"
  }
}

rule "policy-set-references" {
  resource = "azurerm_policy_set_definition"
  why      = "A policy set lists its policies in `policy_definition_reference` blocks, whose parameters are JSON."
  effect   = "none"

  rewrite "policy_definition_reference" {
    takes = "parameters"

    write {
      parameter_values = jsonencode({ for name, setting in old.parameters : name => { value = tostring(setting) } })
    }
  }

  gone {
    paths  = "policy_definitions"
    remedy = <<-TEXT
      Write a `policy_definition_reference` block for each entry, with `policy_definition_id` and `parameter_values`.
    TEXT
  }

  advise {
    unset  = "policy_definition_reference"
    when   = !written(old.policy_definitions)
    remedy = "Add a `policy_definition_reference` block for each policy of the set."
  }

  keeps "policy_definition_reference" {
    when  = length(old.parameters) > 0
    equal = old.parameters == { for name, setting in jsondecode(new.parameter_values) : name => setting.value }
  }
}

rule "guest-configuration-name" {
  resource = "azurerm_policy_virtual_machine_configuration_assignment"
  why      = "The configuration takes the assignment's name."

  remove {
    arguments = "configuration.name"
  }
}

rule "budget-subscription" {
  resource = "azurerm_consumption_budget_subscription"
  why      = "A budget's `subscription_id` is now the resource id, not the bare GUID."

  rewrite {
    takes = "subscription_id"

    write {
      subscription_id = "/subscriptions/${basename(old.subscription_id)}"
    }
  }

  keeps {
    equal = old.subscription_id.name == new.subscription_id.name
  }
}

rule "tags-without-effect" {
  resource = [
    "azurerm_backup_policy_{file_share,vm}",
    "azurerm_backup_protected_vm",
    "azurerm_log_analytics_{linked_service,storage_insights}",
    "azurerm_netapp_snapshot",
  ]
  why = "Azure keeps no tags on these resources."

  remove {
    arguments = "tags"
    reason    = "Azure keeps none on this type"
  }
}

rule "lookup-tags" {
  data = "azurerm_backup_policy_{file_share,vm}"
  why  = "Azure keeps no tags on backup policies."

  gone {
    paths  = "tags"
    remedy = "Use `{}`, or read the tags of the vault."
  }
}

rule "workspace-reservation" {
  resource = "azurerm_log_analytics_workspace"
  why      = "A misspelt argument was renamed, and Azure has no portal address for a workspace."

  rename "reservation_capcity_in_gb_per_day" {
    to = "reservation_capacity_in_gb_per_day"
  }
}

rule "workspace-portal-url" {
  resource = "azurerm_log_analytics_workspace"
  data     = "azurerm_log_analytics_workspace"
  why      = "Azure no longer returns a portal address for a workspace."

  gone {
    paths  = "portal_url"
    remedy = "It was always empty. Delete the reference, or build a portal link from the workspace's `id`."
  }
}

rule "linked-service-ids" {
  resource = "azurerm_log_analytics_linked_service"
  why      = "A linked service names its workspace and its target by id."

  rename "resource_id" {
    to = "read_access_id"
  }

  remove {
    arguments = "linked_service_name"
    reason    = "it follows from the target"
  }

  rewrite {
    takes     = ["workspace_name", "workspace_id"]
    otherwise = "Set `workspace_id` to the `id` of the `azurerm_log_analytics_workspace`, and delete `workspace_name`."

    write {
      workspace_id = coalesce(old.workspace_id, sibling(old.workspace_name, "azurerm_log_analytics_workspace.name", "id"))
    }
  }

  keeps {
    equal = coalesce(old.workspace_id.name, old.workspace_name) == new.workspace_id.name
  }
}

rule "schedule-time-zone" {
  resource = "azurerm_automation_schedule"
  differs  = "timezone"
  why      = "The default time zone is now spelt `Etc/UTC`."
  effect   = "changes_in_place"

  advise {
    unset       = "timezone"
    stays_valid = true
    remedy      = "The plan may update `timezone` from `UTC`. The times stay the same."
  }
}

rule "sentinel-names-3" {
  resource = "azurerm_sentinel_alert_rule_ms_security_incident"
  why      = "`text_whitelist` is now `display_name_filter`."

  rename "text_whitelist" {
    to = "display_name_filter"
  }
}

rule "sentinel-grouping" {
  resource = "azurerm_sentinel_alert_rule_scheduled"
  why      = "`group_by` is now `group_by_entities`, and the matching methods have new names."

  rename "incident_configuration.grouping.group_by" {
    to = "group_by_entities"
  }

  respell {
    paths   = "incident_configuration.grouping.entity_matching_method"
    renamed = { All = "AnyAlert", Custom = "Selected", None = "AllEntities" }
  }
}

rule "policy-assignment-scopes" {
  resource = "azurerm_policy_assignment"
  why      = "Policy assignments have a type for each kind of scope."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Declare `azurerm_management_group_policy_assignment`, `azurerm_subscription_policy_assignment`,
      `azurerm_resource_group_policy_assignment` or `azurerm_resource_policy_assignment` instead. `scope` becomes that
      type's own id argument, and `enforcement_mode` becomes `enforce`. Then take the old resource out of the state
      with `terraform state rm`, and import the new one by the same Azure id.
    TEXT
  }
}

rule "policy-remediation-scopes" {
  resource = "azurerm_policy_remediation"
  why      = "Policy remediations have a type for each kind of scope."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Declare `azurerm_management_group_policy_remediation`, `azurerm_subscription_policy_remediation`,
      `azurerm_resource_group_policy_remediation` or `azurerm_resource_policy_remediation` instead. `scope` becomes
      that type's own id argument. Then take the old resource out of the state with `terraform state rm`, and import
      the new one by the same Azure id.
    TEXT
  }
}

rule "guest-configuration-type" {
  resource = "azurerm_virtual_machine_configuration_policy_assignment"
  why      = "The type has another name."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Declare `azurerm_policy_virtual_machine_configuration_assignment` instead. Then take the old resource out of the
      state with `terraform state rm`, and import the new one by the same Azure id.
    TEXT
  }
}

rule "assessment-metadata" {
  resource = "azurerm_security_center_assessment_metadata"
  why      = "The type has another name."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Declare `azurerm_security_center_assessment_policy` instead. Then take the old resource out of the state with
      `terraform state rm`, and import the new one by the same Azure id.
    TEXT
  }
}

rule "cost-export" {
  resource = "azurerm_cost_management_export_resource_group"
  why      = "The type has a successor."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Declare `azurerm_resource_group_cost_management_export` instead. `delivery_info` becomes
      `export_data_storage_location`, and `query` becomes `export_data_options`. Then take the old resource out of the
      state with `terraform state rm`, and import the new one by the same Azure id.
    TEXT
  }
}
