# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.0.0"

rule "subnet-address-prefix" {
  resource = "azurerm_subnet"
  why      = "A subnet's `address_prefix` is now the list `address_prefixes`."

  fill "address_prefixes" {
    value = [old.address_prefix]
  }

  rewrite {
    takes = ["address_prefix", "address_prefixes"]

    write {
      address_prefixes = coalesce(old.address_prefixes, [old.address_prefix])
    }
  }

  redirect "address_prefix" {
    to = new.address_prefixes[0]
  }

  keeps {
    equal = coalesce(old.address_prefixes, old.address_prefix) == new.address_prefixes
  }
}

rule "subnet-endpoints" {
  resource = "azurerm_subnet"
  why      = "`service_endpoints` is now a set."

  change_type {
    paths = "service_endpoints"
    to    = "set"
  }
}

rule "public-ip-zones" {
  resource = "azurerm_public_ip"
  why      = <<-TEXT
    `availability_zone` is now the list `zones`. A Standard public IP was zone-redundant unless it said otherwise,
    and now has no zones unless it lists them.
  TEXT
  effect   = "replaces"

  advise {
    set         = "zones"
    when        = length(old.zones) == 0 && old.sku == "Standard"
    stays_valid = true
    remedy      = <<-TEXT
      An empty list meant zone-redundant, and now means no zones, which replaces the resource. List the deployed zones
      wherever it can be empty.
    TEXT
  }

  ignore "zones" {
    when      = !written(old.availability_zone) && old.sku == "Standard" && old.sku_tier != "Global"
    otherwise = <<-TEXT
      Other zones than the deployed ones replace the resource, and its address is lost. Compare with `az network
      public-ip show --query zones`.
    TEXT
  }

  pin "zones" {
    value = ["1", "2", "3"]
    when  = old.availability_zone == null && old.sku == "Standard" && old.sku_tier != "Global"
  }

  rewrite {
    takes = ["availability_zone", "zones"]
    risk  = <<-TEXT
      Other zones than the deployed ones replace the resource, and its address is lost. Compare with `az network
      public-ip show --query zones`.
    TEXT

    write {
      zones = (
        old.availability_zone == null ? old.zones :
        old.availability_zone == "Zone-Redundant" ? ["1", "2", "3"] :
        old.availability_zone == "No-Zone" ? [] : [old.availability_zone]
      )
    }
  }

  keeps {
    when = old.availability_zone != null

    equal = (
      toset(lookup({ Zone-Redundant = ["1", "2", "3"], No-Zone = [] }, old.availability_zone, old.availability_zone)) ==
      toset(new.zones)
    )
  }
}

rule "public-ip-prefix-zones" {
  resource = "azurerm_public_ip_prefix"
  why      = <<-TEXT
    `availability_zone` is now the list `zones`. A prefix was zone-redundant unless it said otherwise, and now has
    no zones unless it lists them.
  TEXT
  effect   = "replaces"

  advise {
    set         = "zones"
    when        = length(old.zones) == 0
    stays_valid = true
    remedy      = <<-TEXT
      An empty list meant zone-redundant, and now means no zones, which replaces the resource. List the deployed zones
      wherever it can be empty.
    TEXT
  }

  ignore "zones" {
    when      = !written(old.availability_zone)
    otherwise = <<-TEXT
      Other zones than the deployed ones replace the resource, and its address is lost. Compare with `az network
      public-ip prefix show --query zones`.
    TEXT
  }

  pin "zones" {
    value = ["1", "2", "3"]
    when  = old.availability_zone == null
  }

  rewrite {
    takes = ["availability_zone", "zones"]
    risk  = <<-TEXT
      Other zones than the deployed ones replace the resource, and its address is lost. Compare with `az network
      public-ip prefix show --query zones`.
    TEXT

    write {
      zones = (
        old.availability_zone == null ? old.zones :
        old.availability_zone == "Zone-Redundant" ? ["1", "2", "3"] :
        old.availability_zone == "No-Zone" ? [] : [old.availability_zone]
      )
    }
  }

  keeps {
    when = old.availability_zone != null

    equal = (
      toset(lookup({ Zone-Redundant = ["1", "2", "3"], No-Zone = [] }, old.availability_zone, old.availability_zone)) ==
      toset(new.zones)
    )
  }
}

rule "load-balancer-zones" {
  resource = "azurerm_lb"
  why      = <<-TEXT
    `availability_zone` is now the list `zones`. A private frontend of a Standard load balancer was zone-redundant
    unless it said otherwise, and now has no zones unless it lists them.
  TEXT
  effect   = "replaces"
  risk     = <<-TEXT
    Other zones than the deployed ones replace the resource, and its address is lost. What was made in a region
    without zones, or by an early 2.x release, may have none. Compare with `az network lb frontend-ip show --query
    zones`, or add `zones` to `ignore_changes`.
  TEXT

  pin "frontend_ip_configuration.zones" {
    value = ["1", "2", "3"]
    when  = old.availability_zone == null && (top.sku == "Standard" || top.sku == "Gateway") && old.subnet_id != null && (!written(old.public_ip_address_id) || old.subnet_id != "")
  }

  rewrite "frontend_ip_configuration" {
    takes = ["availability_zone", "zones"]

    write {
      zones = (
        old.availability_zone == null ? old.zones :
        old.availability_zone == "Zone-Redundant" ? ["1", "2", "3"] :
        old.availability_zone == "No-Zone" ? [] : [old.availability_zone]
      )
    }
  }

  change_type {
    paths = "frontend_ip_configuration.zones"
    to    = "set"
  }

  keeps "frontend_ip_configuration" {
    when = old.availability_zone != null

    equal = (
      toset(lookup({ Zone-Redundant = ["1", "2", "3"], No-Zone = [] }, old.availability_zone, old.availability_zone)) ==
      toset(new.zones)
    )
  }
}

rule "zone-sets" {
  resource = [
    "azurerm_api_management",
    "azurerm_application_gateway",
    "azurerm_dedicated_hardware_security_module",
    "azurerm_firewall",
    "azurerm_kusto_cluster",
    "azurerm_{linux,orchestrated,windows}_virtual_machine_scale_set",
    "azurerm_nat_gateway",
    "azurerm_public_ip{,_prefix}",
    "azurerm_redis_cache",
    "azurerm_redis_enterprise_cluster",
  ]
  why = "`zones` is now a set."

  change_type {
    paths = "zones"
    to    = "set"
  }
}

rule "load-balancer-group" {
  resource = "azurerm_lb_{backend_address_pool,outbound_rule,probe,rule}"
  data     = "azurerm_lb_rule"
  why      = "A load balancer's parts take their resource group from `loadbalancer_id`."

  remove {
    arguments = "resource_group_name"
    reason    = "`loadbalancer_id` holds it"
  }
}

rule "load-balancer-pools" {
  resource = "azurerm_lb_rule"
  why      = "`backend_address_pool_id` is now the list `backend_address_pool_ids`."

  rename "backend_address_pool_id" {
    to    = "backend_address_pool_ids"
    value = compact([old])
  }

  redirect "backend_address_pool_id" {
    to = new.backend_address_pool_ids[0]
  }

  keeps {
    equal = coalesce(old.backend_address_pool_id, old.backend_address_pool_ids) == new.backend_address_pool_ids
  }
}

rule "backend-addresses" {
  resource = "azurerm_lb_backend_address_pool"
  why      = "`backend_address` had no effect. Addresses are `azurerm_lb_backend_address_pool_address` resources."

  remove {
    arguments = "backend_address"
  }
}

rule "firewall-sku" {
  resource = "azurerm_firewall"
  why      = "A firewall must name its SKU, which Azure used to choose."
  effect   = "none"

  fill "sku_name" {
    value = old.virtual_hub != null ? "AZFW_Hub" : "AZFW_VNet"
  }

  ignore "sku_tier" {
    otherwise = <<-TEXT
      If the tier was changed outside Terraform, use the one in the state: another one replaces or downgrades the
      firewall.
    TEXT
  }

  fill "sku_tier" {
    value = "Standard"
  }

  keeps {
    equal = coalesce(old.sku_name, length(old.virtual_hub) > 0 ? "AZFW_Hub" : "AZFW_VNet") == new.sku_name
  }
}

rule "firewall-threat-mode" {
  resource = "azurerm_firewall"
  why      = "`threat_intel_mode` may no longer be empty. Left out, it stays as it is deployed."
  differs  = "threat_intel_mode"

  remove {
    arguments = "threat_intel_mode"
    reason    = "an empty value meant that it was not set"
    values    = [""]
  }
}

rule "hub-firewall-threat-mode" {
  resource = "azurerm_firewall"
  differs  = "threat_intel_mode"
  why      = "A firewall in a hub that sets no `threat_intel_mode` keeps the one that it has."
}

rule "firewall-application-lists" {
  resource = "azurerm_firewall_application_rule_collection"
  why      = "The lists in firewall rules were sets, and now keep their order. The first plan may reorder them."

  change_type {
    paths = "rule.{fqdn_tags,source_addresses,source_ip_groups,target_fqdns}"
    to    = "list"
  }
}

rule "firewall-nat-lists" {
  resource = "azurerm_firewall_nat_rule_collection"
  why      = "The lists in firewall rules were sets, and now keep their order. The first plan may reorder them."

  change_type {
    paths = [
      "rule",
      "rule.{destination_addresses,destination_ports,protocols,source_addresses,source_ip_groups}",
    ]
    to = "list"
  }
}

rule "firewall-network-lists" {
  resource = "azurerm_firewall_network_rule_collection"
  why      = "The lists in firewall rules were sets, and now keep their order. The first plan may reorder them."

  change_type {
    paths = [
      "rule",
      "rule.destination_{addresses,fqdns,ip_groups,ports}",
      "rule.{protocols,source_addresses,source_ip_groups}",
    ]
    to = "list"
  }
}

rule "firewall-policy-lists" {
  resource = "azurerm_firewall_policy_rule_collection_group"
  why      = "The lists in firewall rules were sets, and now keep their order. The first plan may reorder them."

  change_type {
    paths = [
      "{application,nat,network}_rule_collection{,.rule}",
      "{application,nat,network}_rule_collection.rule.{protocols,source_addresses,source_ip_groups}",
      "application_rule_collection.rule.{destination_addresses,destination_fqdn_tags,destination_fqdns,destination_urls,web_categories}",
      "nat_rule_collection.rule.destination_ports",
      "network_rule_collection.rule.destination_{addresses,fqdns,ip_groups,ports}",
    ]
    to = "list"
  }
}

rule "firewall-policy-identity" {
  resource = "azurerm_firewall_policy"
  why      = "A firewall policy's identities are now `identity_ids`, and it has no switch for names in network rules."

  rename "identity.user_assigned_identity_ids" {
    to = "identity_ids"
  }

  remove {
    arguments = "dns.network_rule_fqdn_enabled"
    reason    = "Azure no longer has such a setting"
  }
}

rule "firewall-policy-principal" {
  resource = "azurerm_firewall_policy"
  until    = "3.75.0"
  why      = "Releases before 3.75 do not give the principal and tenant of a firewall policy's identity."

  gone {
    paths  = "identity.{principal_id,tenant_id}"
    remedy = "Read it from the `azurerm_user_assigned_identity`."
  }
}

rule "gateway-sets" {
  resource = "azurerm_application_gateway"
  why      = <<-TEXT
    Most of an application gateway's blocks are now sets, which have no index, and a probe's `match` must list its
    status codes.
  TEXT
  effect   = "none"

  change_type {
    paths = [
      "backend_address_pool{,.fqdns,.ip_addresses}",
      "backend_http_settings",
      "http_listener",
      "probe",
      "ssl_certificate",
    ]
    to = "set"
  }

  advise {
    unset  = "probe.match.status_code"
    remedy = "Set the codes that count as healthy. Azure's default is `[\"200-399\"]`."
  }
}

rule "route-set" {
  resource = "azurerm_route_table"
  why      = "`route` is now a set."

  change_type {
    paths = "route"
    to    = "set"
  }
}

rule "nat-gateway-addresses" {
  resource = "azurerm_nat_gateway"
  why      = "A NAT gateway's addresses are resources of their own."

  gone {
    paths  = "public_ip_address_ids"
    remedy = <<-TEXT
      Declare an `azurerm_nat_gateway_public_ip_association` for each address, and import it as
      `GATEWAY_ID|ADDRESS_ID`.
    TEXT
  }

  gone {
    paths  = "public_ip_prefix_ids"
    remedy = <<-TEXT
      Declare an `azurerm_nat_gateway_public_ip_prefix_association` for each prefix, and import it as
      `GATEWAY_ID|PREFIX_ID`.
    TEXT
  }
}

rule "vm-protection" {
  resource = "azurerm_virtual_network"
  why      = "`vm_protection_enabled` is gone."

  remove {
    arguments = "vm_protection_enabled"
    reason    = "it was off"
    values    = [false]
    otherwise = "Delete it. For protection against DDoS attacks, add a `ddos_protection_plan` block."
  }
}

rule "gateway-peering-address" {
  resource = "azurerm_virtual_network_gateway"
  why      = "A gateway has a BGP address for each IP configuration."

  gone {
    paths  = "bgp_settings.peering_address"
    remedy = "Azure assigns it, so do not set it. Read `bgp_settings[0].peering_addresses[0].default_addresses[0]`."
  }
}

rule "wan-transit" {
  resource = "azurerm_virtual_wan"
  why      = "Traffic between the networks of a virtual WAN can no longer be switched."

  remove {
    arguments = "allow_vnet_to_vnet_traffic"
    reason    = "Azure no longer has such a setting"
  }
}

rule "hub-transit" {
  resource = "azurerm_virtual_hub_connection"
  why      = "Transit through a virtual hub can no longer be switched."

  remove {
    arguments = ["hub_to_vitual_network_traffic_allowed", "vitual_network_to_hub_gateways_traffic_allowed"]
    reason    = "Azure no longer has such a setting"
  }
}

rule "hub-address" {
  resource = "azurerm_virtual_hub_ip"
  why      = "A hub's IP configuration needs a public address."
  effect   = "none"

  advise {
    unset  = "public_ip_address_id"
    remedy = "Set it to the id of a Standard `azurerm_public_ip`. This replaces the configuration."
  }
}

rule "vpn-route-tables" {
  resource = "azurerm_vpn_gateway_connection"
  why      = "`propagated_route_tables` is now a block."

  rewrite "routing" {
    takes = "propagated_route_tables"

    write {
      propagated_route_table {
        route_table_ids = old.propagated_route_tables
      }
    }
  }

  keeps "routing" {
    equal = (
      coalesce(old.propagated_route_tables, old.propagated_route_table.route_table_ids) ==
      new.propagated_route_table.route_table_ids
    )
  }
}

rule "vpn-radius" {
  resource = "azurerm_vpn_server_configuration"
  why      = "`radius_server` is now `radius`, which can hold several servers."

  gone {
    paths  = "radius_server"
    remedy = <<-TEXT
      Rename the block to `radius`, and move `address` and `secret` into a `server` block in it, with a `score` from 1
      to 30.
    TEXT
  }
}

rule "flow-log-name" {
  resource = "azurerm_network_watcher_flow_log"
  why      = "A flow log must have a name, which the provider used to make up."
  effect   = "none"
  risk     = <<-TEXT
    Another name replaces the flow log. Compare with the name in the state, which is cut off after 80 characters.
  TEXT

  fill "name" {
    value = "Microsoft.Network${old.resource_group_name}${basename(old.network_security_group_id)}"
  }

  keeps {
    equal = (
      coalesce(old.name, "Microsoft.Network${old.resource_group_name}${old.network_security_group_id.name}") ==
      new.name
    )
  }
}

rule "connection-monitor-v1" {
  resource = "azurerm_network_connection_monitor"
  why      = <<-TEXT
    The settings of the first Connection Monitor are gone, and an endpoint names its machine as
    `target_resource_id`.
  TEXT

  gone {
    paths  = ["auto_start", "destination", "interval_in_seconds", "source"]
    remedy = "Describe the test with `endpoint`, `test_configuration` and `test_group` blocks."
  }

  gone {
    paths  = "endpoint.virtual_machine_id"
    remedy = "Rename it to `target_resource_id`."
  }
}

rule "front-door-settings" {
  resource = "azurerm_frontdoor"
  why      = "The settings for all of a Front Door's backends are now a block, and its location is always global."

  remove {
    arguments = "location"
  }

  nest "backend_pool_settings" {

    argument "enforce_backend_pools_certificate_name_check" {}
    argument "backend_pools_send_receive_timeout_seconds" {}
  }
}

rule "front-door-negation" {
  resource = "azurerm_frontdoor_rules_engine"
  why      = "A match condition was negated unless it said otherwise, and no longer is."
  effect   = "changes_access"

  pin "rule.match_condition.negate_condition" {
    value = true
  }
}

rule "cdn-host-name" {
  resource = "azurerm_cdn_endpoint"
  why      = "An endpoint's `host_name` is now `fqdn`."

  redirect "host_name" {
    to = new.fqdn
  }
}

rule "public-ips-attached" {
  data   = "azurerm_public_ips"
  why    = "The filter `attached` is now `attachment_status`."
  effect = "disrupts"

  rewrite {
    takes = "attached"

    write {
      attachment_status = old.attached ? "Attached" : "Unattached"
    }
  }

  advise {
    unset       = "attachment_status"
    when        = !written(old.attached)
    stays_valid = true
    remedy      = <<-TEXT
      Without a filter it listed only unattached addresses, and now lists all. Set `attachment_status = "Unattached"`
      to keep that.
    TEXT
  }

  keeps {
    equal = old.attached == (new.attachment_status == null ? null : new.attachment_status == "Attached")
  }
}

rule "traffic-manager-endpoints" {
  resource = "azurerm_traffic_manager_endpoint"
  why      = "Traffic Manager endpoints have a type for each kind."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Declare `azurerm_traffic_manager_azure_endpoint`, `azurerm_traffic_manager_external_endpoint` or
      `azurerm_traffic_manager_nested_endpoint` instead. `profile_id` takes the place of `profile_name` and
      `resource_group_name`, and `enabled` that of `endpoint_status`. Then take the old resource out of the state with
      `terraform state rm`, and import the new one by the same Azure id.
    TEXT
  }
}

rule "packet-capture-3" {
  resource = "azurerm_packet_capture"
  why      = "The type has a successor."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Declare `azurerm_network_packet_capture`, or on version 4 `azurerm_virtual_machine_packet_capture`, instead.
      Then take the old resource out of the state with `terraform state rm`, and import the new one by the same Azure
      id.
    TEXT
  }
}
