# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
# Except for the bastion host, these changes came in earlier 3.x releases, and are gathered here.
provider = "hashicorp/azurerm"
since    = "3.62.0"

rule "signalr-live-trace-3" {
  resource = "azurerm_signalr_service"
  stage    = "cleanup"
  why      = "`live_trace_enabled` is deprecated."

  advise {
    set     = "live_trace_enabled"
    outcome = "note"
    remedy  = "Use a `live_trace` block."
  }
}

rule "workspace-sku-default" {
  resource = "azurerm_log_analytics_workspace"
  differs  = "sku"
  why      = "A workspace without a `sku` keeps the one that it has, and a new one still gets `PerGB2018`."
}

rule "scale-in-default" {
  resource = "azurerm_{linux,windows}_virtual_machine_scale_set"
  differs  = "scale_in_policy"
  why      = "A scale set without a `scale_in_policy` keeps the one that it has."
}

rule "bastion-address" {
  resource = "azurerm_bastion_host"
  why      = "A bastion host must have an IP configuration."

  advise {
    unset       = "ip_configuration"
    when        = old.sku != "Developer"
    stays_valid = true
    remedy      = "Add `ip_configuration` with the subnet and the public IP that the state shows."
  }
}

rule "media-preset-name" {
  resource = "azurerm_media_transform"
  why      = "A built-in preset must be named."

  advise {
    unset  = "output.builtin_preset.preset_name"
    remedy = "Set it to the preset that the state shows."
  }
}

rule "availability-set-counts" {
  data = "azurerm_availability_set"
  why  = "The domain counts are now numbers."

  change_type {
    paths = "platform_{fault,update}_domain_count"
    to    = "number"
  }
}

rule "disk-access-tags" {
  data = "azurerm_disk_access"
  why  = "The look-up's `tags` are only an output."

  remove {
    arguments      = "tags"
    stays_readable = true
  }
}

rule "action-group-lookup" {
  data = "azurerm_monitor_action_group"
  why  = "The look-up's `event_hub_receiver` is only an output."

  gone {
    paths          = "event_hub_receiver"
    remedy         = "Delete the block; it had no effect."
    stays_readable = true
  }
}

rule "key-vault-lookup-lists" {
  data = "azurerm_key_vault"
  why  = "A set became a list, which keeps its order."

  change_type {
    paths = "network_acls.{ip_rules,virtual_network_subnet_ids}"
    to    = "list"
  }
}

rule "management-group-lookup-list" {
  data = "azurerm_management_group"
  why  = "A set became a list, which keeps its order."

  change_type {
    paths = "subscription_ids"
    to    = "list"
  }
}

rule "firewall-dns-list" {
  resource = "azurerm_firewall_policy"
  why      = "A set became a list, which keeps its order."

  change_type {
    paths = "dns.servers"
    to    = "list"
  }
}

rule "time-series-id-list" {
  resource = "azurerm_iot_time_series_insights_gen2_environment"
  why      = "A set became a list, which keeps its order."

  change_type {
    paths = "id_properties"
    to    = "list"
  }
}

rule "kusto-language-set" {
  resource = "azurerm_kusto_cluster"
  why      = "A list became a set."

  change_type {
    paths = "language_extensions"
    to    = "set"
  }
}

rule "activity-alert-list" {
  resource = "azurerm_monitor_activity_log_alert"
  why      = "A set became a list, which keeps its order."

  change_type {
    paths = "action"
    to    = "list"
  }
}

rule "metric-alert-lists" {
  resource = "azurerm_monitor_metric_alert"
  why      = "A set became a list, which keeps its order."

  change_type {
    paths = ["criteria", "dynamic_criteria"]
    to    = "list"
  }
}

rule "search-address-set" {
  resource = "azurerm_search_service"
  why      = "A list became a set."

  change_type {
    paths = "allowed_ips"
    to    = "set"
  }
}

rule "image-region-list" {
  resource = "azurerm_shared_image_version"
  why      = "A set became a list, which keeps its order."

  change_type {
    paths = "target_region"
    to    = "list"
  }
}

rule "nat-mapping-lists" {
  resource = "azurerm_vpn_gateway_nat_rule"
  why      = "A set became a list, which keeps its order."

  change_type {
    paths = "{external,internal}_address_space_mappings"
    to    = "list"
  }
}

rule "pubsub-handler-list" {
  resource = "azurerm_web_pubsub_hub"
  why      = "A set became a list, which keeps its order."

  change_type {
    paths = "event_handler"
    to    = "list"
  }
}
