# Arguments without a default that Azure or its tools fill in. The provider reads them back, and plans them away.
provider = "hashicorp/azurerm"

rule "aks-defender" {
  resource = "azurerm_kubernetes_cluster"
  since    = "3.3.0"
  guide    = "https://github.com/hashicorp/terraform-provider-azurerm/issues/17663"
  why      = <<-TEXT
    Defender for Containers installs its sensor by itself. A cluster without the new `microsoft_defender` block now has
    it switched off.
  TEXT
  effect   = "disrupts"
  adds     = "microsoft_defender"

  ignore "microsoft_defender" {
    otherwise = "If the subscription has Defender for Containers, write the block that the plan takes away."
  }
}

rule "domain-configuration-type" {
  resource = "azurerm_active_directory_domain_service"
  since    = "3.8.0"
  why      = <<-TEXT
    The new `domain_configuration_type` forces replacement, and Azure may report `FullySynced` where none was asked for.
  TEXT
  effect   = "replaces"
  adds     = "domain_configuration_type"

  ignore "domain_configuration_type" {}
}

rule "defender-extensions" {
  resource = "azurerm_security_center_subscription_pricing"
  since    = "3.69.0"
  guide    = "https://github.com/hashicorp/terraform-provider-azurerm/pull/22643"
  why      = <<-TEXT
    Azure switches on some extensions of a Defender plan by itself. The provider now switches off each that has no
    `extension` block.
  TEXT
  effect   = "disrupts"
  adds     = "extension"

  advise {
    unset = "extension"
    when = (
      old.tier == "Standard" &&
      contains(["CloudPosture", "Containers", "StorageAccounts", "VirtualMachines"], coalesce(old.resource_type, "VirtualMachines"))
    )
    stays_valid = true
    remedy      = "Add a block for each extension that the plan removes, or add `extension` to `ignore_changes`."
  }
}

rule "aks-drain-timeout" {
  resource = "azurerm_kubernetes_cluster"
  since    = "3.106.0"
  guide    = "https://github.com/hashicorp/terraform-provider-azurerm/issues/26568"
  why      = <<-TEXT
    The provider now reads a pool's drain timeout, which the Azure CLI may have set. If there is one and the code has
    none, it replaces the cluster.
  TEXT
  effect   = "replaces"
  adds     = "default_node_pool.upgrade_settings.drain_timeout_in_minutes"

  ignore "default_node_pool.upgrade_settings.drain_timeout_in_minutes" {
    otherwise = "Set the timeout that `az aks nodepool show --query upgradeSettings` prints."
  }
}

rule "aks-pool-drain-timeout" {
  resource = "azurerm_kubernetes_cluster_node_pool"
  since    = "3.106.0"
  guide    = "https://github.com/hashicorp/terraform-provider-azurerm/issues/26568"
  why      = <<-TEXT
    The provider now reads a pool's drain timeout, which the Azure CLI may have set. If there is one and the code has
    none, it replaces the pool.
  TEXT
  effect   = "replaces"
  adds     = "upgrade_settings.drain_timeout_in_minutes"

  ignore "upgrade_settings.drain_timeout_in_minutes" {
    otherwise = "Set the timeout that `az aks nodepool show --query upgradeSettings` prints."
  }
}

rule "container-environment-group" {
  resource = "azurerm_container_app_environment"
  since    = "3.110.0"
  until    = "4.71.0"
  guide    = "https://github.com/hashicorp/terraform-provider-azurerm/issues/27481"
  why      = <<-TEXT
    Azure names the infrastructure resource group of an environment in a subnet. Where the only profile is
    `Consumption`, releases before 4.71 replace the environment to take that name away.
  TEXT
  effect   = "replaces"

  checked_in = "3.110.0"

  advise {
    unset = "infrastructure_resource_group_name"
    when = (
      old.infrastructure_subnet_id != null &&
      length(old.workload_profile[*].name) == 1 &&
      contains(old.workload_profile[*].workload_profile_type, "Consumption")
    )
    stays_valid = true
    remedy      = "Set the name that is in the state, add it to `ignore_changes`, or upgrade to 4.71 or later."
  }
}

rule "rotated-key-expiry" {
  resource = "azurerm_key_vault_key"
  since    = "3.74.0"
  until    = "3.94.0"
  guide    = "https://github.com/hashicorp/terraform-provider-azurerm/pull/23327"
  why      = <<-TEXT
    A rotation gives the key an expiry date. Where the code has none, the provider now replaces the key, and what it
    encrypted can no longer be read.
  TEXT
  effect   = "loses_data"

  advise {
    unset       = "expiration_date"
    when        = old.rotation_policy.expire_after != null
    stays_valid = true
    remedy      = "Add `expiration_date` to `ignore_changes`."
  }
}

# Releases from 3.94 to 4.7 leave such a key alone.
rule "rotated-key-expiry-4" {
  resource = "azurerm_key_vault_key"
  since    = "4.8.0"
  why      = <<-TEXT
    A rotation gives the key an expiry date. Where the code has none, the provider now replaces the key, and what it
    encrypted can no longer be read.
  TEXT
  effect   = "loses_data"

  ignore "expiration_date" {
    when = old.rotation_policy.expire_after != null
  }
}

rule "defender-subplan" {
  resource = "azurerm_security_center_subscription_pricing"
  since    = "4.21.0"
  guide    = "https://github.com/hashicorp/terraform-provider-azurerm/pull/27805"
  why      = <<-TEXT
    `subplan` now forces replacement, which sets the Defender plan to `Free` in between. Azure reports a subplan where
    the code names none.
  TEXT
  effect   = "replaces"

  ignore "subplan" {
    when = (
      old.tier == "Standard" &&
      contains(["Api", "Arm", "KeyVaults", "StorageAccounts", "VirtualMachines"], coalesce(old.resource_type, "VirtualMachines"))
    )
    otherwise = "Set the `subPlan` that `az security pricing show` prints."
  }
}

rule "synapse-endpoint-names" {
  resource = "azurerm_synapse_managed_private_endpoint"
  since    = "4.70.0"
  why      = <<-TEXT
    The new `fully_qualified_domain_names` forces replacement, and Azure may fill it in from the target. A new endpoint
    must be approved again.
  TEXT
  effect   = "replaces"
  adds     = "fully_qualified_domain_names"

  ignore "fully_qualified_domain_names" {}
}
