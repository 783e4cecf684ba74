# Checked with builds of 3.62.1 and 4.74.0, and against the provider's source at 3.117.1 and 4.74.0.
provider = "hashicorp/azurerm"
since    = "4.0.0"

rule "basic-sku-4" {
  resource = ["azurerm_public_ip", "azurerm_lb"]
  why      = <<-TEXT
    `sku` now defaults to `Standard`, which would replace a Basic public IP or load balancer. Azure has retired Basic
    and creates no new ones, so plan the move to Standard.
  TEXT
  effect   = "replaces"

  pin "sku" {
    value = "Basic"
  }
}

rule "subnet-policies-4" {
  resource = "azurerm_subnet"
  why      = <<-TEXT
    A subnet's policy for private endpoints is now a word, and the `enforce_*` arguments, where true meant switched
    off, are gone.
  TEXT

  rewrite {
    takes = "enforce_private_link_service_network_policies"

    write {
      private_link_service_network_policies_enabled = !coalesce(old.enforce_private_link_service_network_policies, false)
    }
  }

  redirect "enforce_private_link_service_network_policies" {
    to = !new.private_link_service_network_policies_enabled
  }

  rewrite {
    takes = "enforce_private_link_endpoint_network_policies"

    write {
      private_endpoint_network_policies = coalesce(old.enforce_private_link_endpoint_network_policies, false) ? "Disabled" : "Enabled"
    }
  }

  rewrite {
    takes = "private_endpoint_network_policies_enabled"

    write {
      private_endpoint_network_policies = coalesce(old.private_endpoint_network_policies_enabled, true) ? "Enabled" : "Disabled"
    }
  }

  redirect "enforce_private_link_endpoint_network_policies" {
    to = new.private_endpoint_network_policies == "Disabled"
  }

  redirect "private_endpoint_network_policies_enabled" {
    to = new.private_endpoint_network_policies == "Enabled"
  }

  change_type {
    paths = "delegation.service_delegation.actions"
    to    = "set"
  }

  keeps {
    equal = [
      (
        coalesce(old.private_link_service_network_policies_enabled, old.enforce_private_link_service_network_policies != true) ==
        new.private_link_service_network_policies_enabled
      ),
      (
        coalesce(old.private_endpoint_network_policies_enabled, old.enforce_private_link_endpoint_network_policies != true) ==
        (new.private_endpoint_network_policies == "Enabled")
      ),
    ]
  }
}

rule "subnet-policies-default-4" {
  resource = "azurerm_subnet"
  why      = <<-TEXT
    Version 3 created subnets with network policies for private endpoints switched on. Version 4 would switch them
    off, so that security groups and routes no longer apply to the endpoints.
  TEXT
  effect   = "changes_access"

  ignore "private_endpoint_network_policies" {
    introduced = "3.18.0"
    otherwise  = <<-TEXT
      Version 3 did not put the setting back if it was changed outside Terraform. Where the plan changes it, write
      `Disabled`.
    TEXT
  }

  pin "private_endpoint_network_policies" {
    value = "Enabled"
  }
}

rule "subnet-lookup-4" {
  data = "azurerm_subnet"
  why  = "A subnet's policy for private endpoints is now a word, and the `enforce_*` outputs are gone."

  redirect "enforce_private_link_endpoint_network_policies" {
    to = new.private_endpoint_network_policies == "Disabled"
  }

  redirect "private_endpoint_network_policies_enabled" {
    to = new.private_endpoint_network_policies == "Enabled"
  }

  redirect "enforce_private_link_service_network_policies" {
    to = !new.private_link_service_network_policies_enabled
  }
}

rule "address-space-4" {
  resource = "azurerm_virtual_network"
  why      = "`address_space` is now a set, which has no index."

  change_type {
    paths = "address_space"
    to    = "set"
  }
}

rule "inline-subnets-4" {
  resource = "azurerm_virtual_network"
  why      = "A `subnet` block now takes a list of ranges."
  effect   = "changes_access"
  risk     = <<-TEXT
    The block now also manages the subnet's route table, service endpoints, delegation and network policies. If the
    plan takes any of them away, add them to the block.
  TEXT

  rewrite "subnet" {
    takes = "address_prefix"

    write {
      address_prefixes = [old.address_prefix]
    }
  }

  keeps "subnet" {
    equal = old.address_prefix == new.address_prefixes
  }
}

rule "route-propagation-4" {
  resource = "azurerm_route_table"
  why      = "`bgp_route_propagation_enabled` is the opposite of the argument that it replaces."

  rewrite {
    takes = "disable_bgp_route_propagation"

    write {
      bgp_route_propagation_enabled = !coalesce(old.disable_bgp_route_propagation, false)
    }
  }

  redirect "disable_bgp_route_propagation" {
    to = !new.bgp_route_propagation_enabled
  }

  keeps {
    equal = (old.disable_bgp_route_propagation != true) == new.bgp_route_propagation_enabled
  }
}

rule "interface-flags-4" {
  resource = "azurerm_network_interface"
  data     = "azurerm_network_interface"
  why      = "Booleans now end in `_enabled`. Their meaning is the same."

  rename "enable_accelerated_networking" {
    to = "accelerated_networking_enabled"
  }

  rename "enable_ip_forwarding" {
    to = "ip_forwarding_enabled"
  }
}

rule "gateway-pool-lookup-4" {
  data  = "azurerm_application_gateway"
  since = "3.76.0"
  why   = "The members of a backend pool are now lists."

  change_type {
    paths = "backend_address_pool.{fqdns,ip_addresses}"
    to    = "list"
  }
}

rule "waf-disabled-rules-4" {
  resource = "azurerm_web_application_firewall_policy"
  why      = "Each rule that is switched off is now a `rule` block."

  rewrite "managed_rules.managed_rule_set.rule_group_override" {
    takes = "disabled_rules"

    write {
      rule {
        _over   = old.disabled_rules
        id      = item
        enabled = false
      }
    }
  }

  keeps "managed_rules.managed_rule_set.rule_group_override" {
    when = length(old.disabled_rules) > 0

    equal = (
      [for id in old.disabled_rules : { id = id, enabled = false }] ==
      [for rule in new.rule : { id = rule.id, enabled = rule.enabled }]
    )
  }
}

rule "vpn-nat-rule-4" {
  resource = "azurerm_vpn_gateway_nat_rule"
  why      = "Mappings are now blocks, and the gateway's id names the resource group."

  remove {
    arguments = "resource_group_name"
    reason    = "`vpn_gateway_id` names the group"
  }

  rewrite {
    takes = "external_address_space_mappings"

    write {
      external_mapping {
        _over         = old.external_address_space_mappings
        address_space = item
      }
    }
  }

  rewrite {
    takes = "internal_address_space_mappings"

    write {
      internal_mapping {
        _over         = old.internal_address_space_mappings
        address_space = item
      }
    }
  }

  keeps {
    equal = [
      (
        coalesce(old.external_address_space_mappings, old.external_mapping.address_space) ==
        new.external_mapping.address_space
      ),
      (
        coalesce(old.internal_address_space_mappings, old.internal_mapping.address_space) ==
        new.internal_mapping.address_space
      ),
    ]
  }
}

rule "palo-alto-protocol-4" {
  resource   = "azurerm_palo_alto_local_rulestack_rule"
  checked_in = "3.117.1"
  why        = "A rule must now name a protocol or ports. The protocol was `application-default`."

  fill "protocol" {
    value = "application-default"
    when  = old.protocol_ports == null
  }
}

rule "dns-soa-host-4" {
  resource = "azurerm_dns_zone"
  why      = "Azure chooses the host of a zone's SOA record."
  differs  = "soa_record.host_name"

  remove {
    arguments      = "soa_record.host_name"
    stays_readable = true
    reason         = "Azure sets it"
  }
}

rule "cdn-certificate-4" {
  resource = "azurerm_cdn_endpoint_custom_domain"
  why      = "A custom domain now names its certificate by the secret that holds it."
  effect   = "none"

  gone {
    paths  = "user_managed_https.key_vault_certificate_id"
    remedy = <<-TEXT
      Set `key_vault_secret_id` to the certificate's `secret_id`, or to its `versionless_secret_id` to follow
      renewals.
    TEXT
  }

  advise {
    unset  = "user_managed_https.key_vault_secret_id"
    remedy = "Set it to the certificate's `secret_id` or `versionless_secret_id`."
  }
}

rule "frontdoor-origin-4" {
  resource = "azurerm_cdn_frontdoor_origin"
  why      = "`health_probes_enabled` switched the whole origin on or off, and is now called `enabled`."

  rename "health_probes_enabled" {
    to = "enabled"
  }
}

rule "frontdoor-override-4" {
  resource = "azurerm_cdn_frontdoor_rule"
  why      = "The provider no longer supplies values for a route override, and refuses to apply one that lacks them."
  effect   = "disrupts"
  differs  = "actions.route_configuration_override_action.{query_string_caching_behavior,cache_duration,cache_behavior,forwarding_protocol}"

  pin "actions.route_configuration_override_action.cache_behavior" {
    value = "HonorOrigin"
  }

  pin "actions.route_configuration_override_action.query_string_caching_behavior" {
    value = "IgnoreQueryString"
    when  = old.cache_behavior != "Disabled"
  }

  pin "actions.route_configuration_override_action.forwarding_protocol" {
    value = "MatchRequest"
    when  = old.cdn_frontdoor_origin_group_id != null
  }

  pin "actions.route_configuration_override_action.cache_duration" {
    value = "1.12:00:00"
    when  = contains(["OverrideAlways", "OverrideIfOriginMissing"], old.cache_behavior)
  }
}
