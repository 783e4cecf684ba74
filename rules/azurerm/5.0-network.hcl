# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

rule "private-dns-record-zone" {
  resource = "azurerm_private_dns_{a,aaaa,cname,mx,ptr,srv,txt}_record"
  why      = "A record names its zone by id."
  steps    = <<-TEXT
    The plan must not replace a private DNS record. If it does because the zone's id differs in letter case only, add
    `private_dns_zone_id` to its `ignore_changes`.
  TEXT

  rewrite {
    takes     = ["zone_name", "resource_group_name"]
    otherwise = <<-TEXT
      Set `private_dns_zone_id` in place of both. Hand the module the zone's `id`, from a value that is known in a plan.
    TEXT

    write {
      private_dns_zone_id = id_of(
        "azurerm_private_dns_zone",
        { name = old.zone_name, resource_group_name = old.resource_group_name },
        "${id_of("azurerm_resource_group", { name = old.resource_group_name }, "/subscriptions/${provider_data("azurerm_client_config.subscription_id")}/resourceGroups/${item}")}/providers/Microsoft.Network/privateDnsZones/${item}",
      )
    }
  }

  keeps {
    equal = [
      old.zone_name == new.private_dns_zone_id.name,
      old.resource_group_name == new.private_dns_zone_id.resource_group_name,
    ]
  }
}

rule "private-dns-link-zone" {
  resource = "azurerm_private_dns_zone_virtual_network_link"
  why      = "A link names its zone by id."
  steps    = <<-TEXT
    The plan must not replace a zone's link to a network. If it does because the zone's id differs in letter case only, add
    `private_dns_zone_id` to its `ignore_changes`.
  TEXT

  rewrite {
    takes     = ["private_dns_zone_name", "resource_group_name"]
    otherwise = <<-TEXT
      Set `private_dns_zone_id` in place of both. Hand the module the zone's `id`, from a value that is known in a plan.
    TEXT

    write {
      private_dns_zone_id = id_of(
        "azurerm_private_dns_zone",
        { name = old.private_dns_zone_name, resource_group_name = old.resource_group_name },
        "${id_of("azurerm_resource_group", { name = old.resource_group_name }, "/subscriptions/${provider_data("azurerm_client_config.subscription_id")}/resourceGroups/${item}")}/providers/Microsoft.Network/privateDnsZones/${item}",
      )
    }
  }

  keeps {
    equal = [
      old.private_dns_zone_name == new.private_dns_zone_id.name,
      old.resource_group_name == new.private_dns_zone_id.resource_group_name,
    ]
  }
}

rule "subnet-service-endpoints" {
  resource = "azurerm_subnet"
  why      = "Each service endpoint is now a block."
  steps    = "A subnet's service endpoints now have an order. If a plan only reorders them, it changes nothing."

  redirect "service_endpoints" {
    to = toset([for endpoint in new.service_endpoint : endpoint.service])
  }

  rewrite {
    takes     = "service_endpoints"
    otherwise = "Write a `service_endpoint` block, with a `service`, for each of them."

    write {
      service_endpoint {
        _over   = is_literal(old.service_endpoints) ? old.service_endpoints : toset(old.service_endpoints)
        service = item
      }
    }
  }

  keeps {
    equal = toset(old.service_endpoints) == toset(new.service_endpoint.service)
  }
}

rule "subnet-service-endpoints-lookup" {
  data = "azurerm_subnet"
  why  = "Each service endpoint is now an object."

  redirect "service_endpoints" {
    to = new.service_endpoint[*].service
  }
}

rule "balancer-unused-5" {
  resource = "azurerm_lb"
  why      = "These arguments count only in a `frontend_ip_configuration`, and are gone from the resource itself."
  differs  = ["public_ip_address_id", "subnet_id"]

  remove {
    arguments = ["public_ip_address_id", "subnet_id"]
    reason    = "the provider never sent it to Azure"
  }
}

rule "balancer-outbound-lookup-5" {
  data = "azurerm_lb_outbound_rule"
  why  = "The output has a new name, and the same meaning."

  rename "enable_tcp_reset" {
    to = "tcp_reset_enabled"
  }
}
