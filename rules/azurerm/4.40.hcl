# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.40.0"

rule "logic-app-restrictions" {
  resource = "azurerm_logic_app_standard"
  why      = "IP restrictions must now be written as blocks, and their headers are lists."
  effect   = "none"

  advise {
    set    = "site_config.ip_restriction"
    when   = is_argument(old.site_config.ip_restriction)
    remedy = "Write a block for each restriction, or a `dynamic` one."
  }

  advise {
    set    = "site_config.scm_ip_restriction"
    when   = is_argument(old.site_config.scm_ip_restriction)
    remedy = "Write a block for each restriction, or a `dynamic` one."
  }

  change_type {
    paths = "site_config.{ip_restriction,scm_ip_restriction}.headers.x_{azure_fdid,fd_health_probe,forwarded_for,forwarded_host}"
    to    = "list"
  }
}

rule "log-workspace-local-login" {
  resource      = "azurerm_log_analytics_workspace"
  stage         = "cleanup"
  since         = "4.35.0"
  required_from = "5.0.0"
  why           = "`local_authentication_enabled` is the opposite of the argument that it replaces."

  rewrite {
    takes = "local_authentication_disabled"

    write {
      local_authentication_enabled = !coalesce(old.local_authentication_disabled, false)
    }
  }

  redirect "local_authentication_disabled" {
    to = !new.local_authentication_enabled
  }

  keeps {
    equal = (old.local_authentication_disabled != true) == new.local_authentication_enabled
  }
}

rule "policy-set-group" {
  resource      = "azurerm_policy_set_definition"
  stage         = "cleanup"
  since         = "4.35.0"
  required_from = "5.0.0"
  why           = "A management group's policy sets have a type of their own."

  become "azurerm_management_group_policy_set_definition" {
    when      = written(old.management_group_id)
    only_if   = !shows(old.management_group_id, null)
    import    = "${old.management_group_id}/providers/Microsoft.Authorization/policySetDefinitions/${old.name}"
    otherwise = <<-TEXT
      Use `azurerm_management_group_policy_set_definition` where there is a group. Add a `removed` block with `destroy =
      false` for the old address, and import the object at the new one. Where there is none, delete the argument.
    TEXT
  }

  remove {
    arguments = "management_group_id"
    only_if   = !written(old.management_group_id)
    reason    = "it is null"
  }

  gone {
    paths      = "management_group_id"
    only_unset = true
    remedy     = "Delete it. A policy set of a subscription has no management group."
  }
}

rule "aks-huge-pages" {
  resource      = ["azurerm_kubernetes_cluster", "azurerm_kubernetes_cluster_node_pool"]
  stage         = "cleanup"
  since         = "4.36.0"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs = [
    "default_node_pool.linux_os_config.transparent_huge_page_enabled",
    "linux_os_config.transparent_huge_page_enabled",
  ]

  rename "default_node_pool.linux_os_config.transparent_huge_page_enabled" {
    to = "transparent_huge_page"
  }

  rename "linux_os_config.transparent_huge_page_enabled" {
    to = "transparent_huge_page"
  }
}

rule "netapp-protocol" {
  resource      = "azurerm_netapp_volume"
  stage         = "cleanup"
  since         = "4.37.0"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs       = "export_policy_rule.protocols_enabled"

  rename "export_policy_rule.protocols_enabled" {
    to = "protocol"
  }
}

rule "system-topic-source" {
  resource      = "azurerm_eventgrid_system_topic"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "Two ids have new names, and the same meaning."
  differs       = ["source_arm_resource_id", "metric_arm_resource_id"]

  rename "source_arm_resource_id" {
    to = "source_resource_id"
  }

  rename "metric_arm_resource_id" {
    to = "metric_resource_id"
  }
}
