# Written from the provider's source at 1.44.0 and 2.0.0, and checked with builds of 1.44.0 and 2.99.0.
provider = "hashicorp/azurerm"
since    = "2.0.0"

rule "public-ip-allocation" {
  resource = "azurerm_public_ip"
  why      = "`public_ip_address_allocation` is now `allocation_method`, which is case-sensitive."

  rewrite {
    takes = "public_ip_address_allocation"

    write {
      allocation_method = title(lower(old.public_ip_address_allocation))
    }
  }

  redirect "public_ip_address_allocation" {
    to = new.allocation_method
  }

  keeps {
    equal = lower(coalesce(old.public_ip_address_allocation, old.allocation_method)) == lower(new.allocation_method)
  }
}

rule "subnet-security-group" {
  resource = "azurerm_subnet"
  why      = "A subnet's security group is now set by an association."

  extract {
    takes     = "network_security_group_id"
    otherwise = "If an `azurerm_subnet_network_security_group_association` names the same group, delete the argument. Otherwise add one, and import it by the subnet's id."

    resource "azurerm_subnet_network_security_group_association" {
      _when   = old.network_security_group_id != null && !(shows(old.network_security_group_id, "") && old.network_security_group_id == "")
      _import = self.id

      subnet_id                 = self.id
      network_security_group_id = old.network_security_group_id
    }
  }

  gone {
    paths      = "network_security_group_id"
    only_unset = true
    remedy     = "Read it from the association."
  }

  keeps {
    equal = old.network_security_group_id == new.azurerm_subnet_network_security_group_association.network_security_group_id
  }
}

rule "subnet-route-table" {
  resource = "azurerm_subnet"
  why      = "A subnet's route table is now set by an association."

  extract {
    takes     = "route_table_id"
    otherwise = "If an `azurerm_subnet_route_table_association` names the same table, delete the argument. Otherwise add one, and import it by the subnet's id."

    resource "azurerm_subnet_route_table_association" {
      _when   = old.route_table_id != null && !(shows(old.route_table_id, "") && old.route_table_id == "")
      _import = self.id

      subnet_id      = self.id
      route_table_id = old.route_table_id
    }
  }

  gone {
    paths      = "route_table_id"
    only_unset = true
    remedy     = "Read it from the association."
  }

  keeps {
    equal = old.route_table_id == new.azurerm_subnet_route_table_association.route_table_id
  }
}

rule "delegation-actions" {
  resource = "azurerm_subnet"
  why      = "A delegation's `actions` are no longer read from Azure where they are unset."
  effect   = "changes_in_place"

  advise {
    unset       = "delegation.service_delegation.actions"
    stays_valid = true
    remedy      = "Set them to what the state has, or every plan will try to remove them."
  }
}

rule "interface-security-group" {
  resource = "azurerm_network_interface"
  why      = "An interface's security group is now set by an association."

  extract {
    takes     = "network_security_group_id"
    otherwise = "Add an `azurerm_network_interface_security_group_association`, and import it by the two ids with `|` between them."

    resource "azurerm_network_interface_security_group_association" {
      _when   = old.network_security_group_id != null && !(shows(old.network_security_group_id, "") && old.network_security_group_id == "")
      _import = "${self.id}|${old.network_security_group_id}"

      network_interface_id      = self.id
      network_security_group_id = old.network_security_group_id
    }
  }

  keeps {
    equal = old.network_security_group_id == new.azurerm_network_interface_security_group_association.network_security_group_id
  }
}

rule "interface-memberships" {
  resource = "azurerm_network_interface"
  why      = "An interface now joins pools, NAT rules and application security groups through associations."

  remove {
    arguments = [
      "ip_configuration.{application_gateway,load_balancer}_backend_address_pools_ids",
      "ip_configuration.{application_security_group_ids,load_balancer_inbound_nat_rules_ids}",
    ]
    only_empty = true
    otherwise  = <<-TEXT
      For each id, add the `azurerm_network_interface_…_association` of its kind, and import it. Its id is the
      interface's, `/ipConfigurations/NAME`, `|` and that id. A security group's has no `/ipConfigurations/NAME`.
    TEXT
  }
}

rule "unused-network-settings" {
  resource = "azurerm_{network_interface,private_link_service,subnet,virtual_wan}"
  why      = "Azure works these out, so setting them had no effect."

  remove {
    arguments = ["internal_fqdn", "ip_configurations", "network_interface_ids", "security_provider_name"]
  }

  remove {
    arguments      = ["mac_address", "virtual_machine_id"]
    stays_readable = true
  }
}

rule "interface-dns-lists" {
  resource = "azurerm_network_interface"
  why      = "The DNS servers are now lists, in the order in which they are asked."

  change_type {
    paths = ["applied_dns_servers", "dns_servers"]
    to    = "list"
  }
}

rule "application-group-association" {
  resource = "azurerm_network_interface_application_security_group_association"
  why      = "An application security group now applies to all of an interface's IP configurations."

  remove {
    arguments = "ip_configuration_name"
    reason    = "the association now covers all of them"
    risk      = "If the interface has several, keep only one association for each group."
  }
}

rule "peering-access" {
  resource = "azurerm_virtual_network_peering"
  why      = "`allow_virtual_network_access` now defaults to true. Where it was unset, the provider sent false."
  effect   = "changes_access"

  pin "allow_virtual_network_access" {
    value = false
  }
}

rule "network-address-spaces" {
  data = "azurerm_virtual_network"
  why  = "`address_spaces` is now `address_space`."

  redirect "address_spaces" {
    to = new.address_space
  }
}

rule "firewall-public-address" {
  resource = "azurerm_firewall"
  why      = "`internal_public_ip_address_id` is now `public_ip_address_id`."

  rename "ip_configuration.internal_public_ip_address_id" {
    to = "public_ip_address_id"
  }
}

rule "gateway-pool-lists" {
  resource = "azurerm_application_gateway"
  why      = "A backend pool's lists have new names, and the disabled protocols are now in `ssl_policy`."

  rename "backend_address_pool.fqdn_list" {
    to = "fqdns"
  }

  rename "backend_address_pool.ip_address_list" {
    to = "ip_addresses"
  }

  nest "ssl_policy" {
    argument "disabled_ssl_protocols" {
      to = "disabled_protocols"
    }
  }
}

rule "gateway-probe-body-2" {
  resource = "azurerm_application_gateway"
  why      = "The `body` that a probe must match defaulted to `*`, and now to nothing."
  effect   = "changes_in_place"

  pin "probe.match.body" {
    value = "*"
  }
}

rule "gateway-pool-members" {
  resource = "azurerm_application_gateway"
  why      = "A backend pool now loses the addresses that the code does not list."
  effect   = "disrupts"

  advise {
    unset       = "backend_address_pool.{fqdns,ip_addresses}"
    stays_valid = true
    remedy      = "If something else adds addresses or names to the pool, add `backend_address_pool` to `ignore_changes`. Interfaces stay in it."

    # Some pool lists nothing.
    when = length(old.backend_address_pool[*].name) > (
      length(old.backend_address_pool[*].fqdns) + length(old.backend_address_pool[*].fqdn_list) +
      length(old.backend_address_pool[*].ip_addresses) + length(old.backend_address_pool[*].ip_address_list)
    )
  }
}

rule "front-door-forwarding" {
  resource = "azurerm_frontdoor"
  why      = "Forwarding has new defaults: no cache, no query parameters in its key, and only HTTPS."
  effect   = "disrupts"

  pin "routing_rule.forwarding_configuration.cache_enabled" {
    value = true
  }

  pin "routing_rule.forwarding_configuration.cache_query_parameter_strip_directive" {
    value = "StripNone"
    when  = coalesce(old.cache_enabled, true)
  }

  pin "routing_rule.forwarding_configuration.forwarding_protocol" {
    value = "MatchRequest"
  }
}

rule "name-server-records" {
  resource = "azurerm_dns_ns_record"
  why      = "The `record` blocks are now the list `records`."

  rewrite {
    takes = "record"

    write {
      records = old.record[*].nsdname
    }
  }

  keeps {
    equal = toset(concat(old.record.nsdname, old.records)) == toset(new.records)
  }
}

rule "alias-records" {
  resource = "azurerm_dns_cname_record"
  why      = "`records` gave way to `record` long ago."

  gone {
    paths  = "records"
    remedy = "Set `record`."
  }
}

rule "private-dns-zone" {
  resource = "azurerm_dns_zone"
  why      = "A private zone is now an `azurerm_private_dns_zone`."

  remove {
    arguments = "zone_type"
    values    = ["Public"]
    was       = "Public"
    reason    = "every zone of this type is public"
    otherwise = "Migrate the zone in Azure, take it out of the state, and import it as an `azurerm_private_dns_zone`."
  }

  remove {
    arguments  = "{registration,resolution}_virtual_network_ids"
    only_empty = true
    otherwise  = "Link each network to the `azurerm_private_dns_zone` with an `azurerm_private_dns_zone_virtual_network_link`."
  }
}
