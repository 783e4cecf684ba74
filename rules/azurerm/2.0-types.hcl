# Written from the provider's source at 1.44.0 and 2.0.0, and checked with builds of 1.44.0 and 2.99.0.
provider = "hashicorp/azurerm"
since    = "2.0.0"

rule "builtin-role-lookup" {
  data = "azurerm_builtin_role_definition"
  why  = "`azurerm_role_definition` finds built-in roles too."

  become "azurerm_role_definition" {}
}

rule "backup-policy-lookup-2" {
  data = "azurerm_recovery_services_protection_policy_vm"
  why  = "This data source is now `azurerm_backup_policy_vm`."

  become "azurerm_backup_policy_vm" {}
}

rule "endpoint-connection-lookup" {
  data = "azurerm_private_link_endpoint_connection"
  why  = "This data source is now `azurerm_private_endpoint_connection`."

  become "azurerm_private_endpoint_connection" {}
}

rule "renamed-types-2" {
  resource = [
    "azurerm_{autoscale_setting,connection_monitor,ddos_protection_plan,iot_dps,iot_dps_certificate}",
    "azurerm_{log_analytics_workspace_linked_service,private_link_endpoint}",
  ]
  why    = "These types have new names."
  effect = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Use `azurerm_monitor_autoscale_setting`, `azurerm_network_connection_monitor`,
      `azurerm_network_ddos_protection_plan`, `azurerm_iothub_dps`, `azurerm_iothub_dps_certificate`,
      `azurerm_log_analytics_linked_service` or `azurerm_private_endpoint`. Run `terraform state rm` on the old address,
      and import the same id at the new one.
    TEXT
  }
}

rule "renamed-recovery-types" {
  resource = [
    "azurerm_recovery_{network_mapping,replicated_vm}",
    "azurerm_recovery_services_{fabric,protection_container,protection_container_mapping,replication_policy}",
    "azurerm_recovery_services_{protected_vm,protection_policy_vm}",
  ]
  why    = "The types for backup and for Site Recovery have new names."
  effect = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Use `azurerm_backup_protected_vm`, `azurerm_backup_policy_vm`, or the type that starts with
      `azurerm_site_recovery_`. Run `terraform state rm` on the old address, and import the same id at the new one.
    TEXT
  }
}

rule "directory-types" {
  resource = "azurerm_azuread_{application,service_principal,service_principal_password}"
  data     = "azurerm_azuread_{application,service_principal}"
  why      = "The types for Active Directory moved to the provider `hashicorp/azuread`."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Use the type without `azurerm_`, from `hashicorp/azuread`. Run `terraform state rm` on a resource, and import it there."
  }
}

rule "retired-services-2" {
  resource = ["azurerm_container_service", "azurerm_{,monitor_}metric_alertrule", "azurerm_scheduler_job{,_collection}"]
  data     = "azurerm_scheduler_job_collection"
  why      = "Azure has retired its Container Service, classic alerts and the Scheduler."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Move to AKS, to `azurerm_monitor_metric_alert` or to a Logic App. Delete the block, and run `terraform state rm` on it."
  }
}
