# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.0.0"

rule "application-gateway-case" {
  resource = "azurerm_application_gateway"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "backend_http_settings.cookie_based_affinity"
    values = ["Enabled", "Disabled"]
  }

  respell {
    paths  = ["backend_http_settings.protocol", "http_listener.protocol", "probe.protocol"]
    values = ["Http", "Https"]
  }

  respell {
    paths = [
      "frontend_ip_configuration.private_ip_address_allocation",
      "private_link_configuration.ip_configuration.private_ip_address_allocation",
    ]
    values = ["Dynamic", "Static"]
  }

  respell {
    paths = "sku.name"
    values = [
      "Standard_Small", "Standard_Medium", "Standard_Large", "Standard_v2", "WAF_Large", "WAF_Medium", "WAF_v2",
    ]
  }

  respell {
    paths  = "sku.tier"
    values = ["Standard", "Standard_v2", "WAF", "WAF_v2"]
  }

  respell {
    paths  = "waf_configuration.firewall_mode"
    values = ["Detection", "Prevention"]
  }
}

rule "cdn-endpoint-case" {
  resource = "azurerm_cdn_endpoint"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "geo_filter.action"
    values = ["Allow", "Block"]
  }

  respell {
    paths = "optimization_type"
    values = [
      "DynamicSiteAcceleration", "GeneralMediaStreaming", "GeneralWebDelivery", "LargeFileDownload",
      "VideoOnDemandMediaStreaming",
    ]
  }
}

rule "cdn-profile-case" {
  resource = "azurerm_cdn_profile"
  why      = "These values are now case-sensitive."

  respell {
    paths = "sku"
    values = [
      "Standard_Akamai", "Standard_ChinaCdn", "Standard_Verizon", "Standard_Microsoft", "Premium_Verizon",
    ]
  }
}

rule "dns-caa-record-case" {
  resource = "azurerm_dns_caa_record"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "record.tag"
    values = ["issue", "issuewild", "iodef"]
  }
}

rule "express-route-circuit-case" {
  resource = "azurerm_express_route_circuit"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "sku.family"
    values = ["MeteredData", "UnlimitedData"]
  }

  respell {
    paths  = "sku.tier"
    values = ["Basic", "Local", "Standard", "Premium"]
  }
}

rule "lb-case" {
  resource = "azurerm_lb"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "sku"
    values = ["Basic", "Standard", "Gateway"]
  }
}

rule "lb-probe-case" {
  resource = "azurerm_lb_probe"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "protocol"
    values = ["Http", "Https", "Tcp"]
  }
}

rule "lb-rule-case" {
  resource = "azurerm_lb_{nat_pool,nat_rule,rule}"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "protocol"
    values = ["All", "Tcp", "Udp"]
  }
}

rule "network-interface-case" {
  resource = "azurerm_network_interface"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "ip_configuration.private_ip_address_allocation"
    values = ["Dynamic", "Static"]
  }
}

rule "network-security-group-case" {
  resource = "azurerm_network_security_group"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "security_rule.access"
    values = ["Allow", "Deny"]
  }

  respell {
    paths  = "security_rule.direction"
    values = ["Inbound", "Outbound"]
  }

  respell {
    paths  = "security_rule.protocol"
    values = ["Tcp", "Udp", "Icmp", "Ah", "Esp"]
  }
}

rule "network-security-rule-case" {
  resource = "azurerm_network_security_rule"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "access"
    values = ["Allow", "Deny"]
  }

  respell {
    paths  = "direction"
    values = ["Inbound", "Outbound"]
  }

  respell {
    paths  = "protocol"
    values = ["Tcp", "Udp", "Icmp", "Ah", "Esp"]
  }
}

rule "public-ip-case" {
  resource = "azurerm_public_ip"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "ip_version"
    values = ["IPv4", "IPv6"]
  }

  respell {
    paths  = "sku"
    values = ["Basic", "Standard"]
  }
}

rule "public-ip-prefix-case" {
  resource = "azurerm_public_ip_prefix"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "ip_version"
    values = ["IPv4", "IPv6"]
  }
}

rule "route-case" {
  resource = "azurerm_route"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "next_hop_type"
    values = ["VirtualNetworkGateway", "VnetLocal", "Internet", "VirtualAppliance", "None"]
  }
}

rule "route-table-case" {
  resource = "azurerm_route_table"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "route.next_hop_type"
    values = ["VirtualNetworkGateway", "VnetLocal", "Internet", "VirtualAppliance", "None"]
  }
}

rule "traffic-manager-profile-case" {
  resource = "azurerm_traffic_manager_profile"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "monitor_config.protocol"
    values = ["HTTP", "HTTPS", "TCP"]
  }

  respell {
    paths  = "profile_status"
    values = ["Enabled", "Disabled"]
  }
}

rule "virtual-network-gateway-case" {
  resource = "azurerm_virtual_network_gateway"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "type"
    values = ["ExpressRoute", "Vpn"]
  }

  respell {
    paths  = "vpn_client_configuration.vpn_client_protocols"
    values = ["IkeV2", "OpenVPN", "SSTP"]
  }

  respell {
    paths  = "vpn_type"
    values = ["RouteBased", "PolicyBased"]
  }
}

rule "virtual-network-gateway-connection-case" {
  resource = "azurerm_virtual_network_gateway_connection"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "ipsec_policy.dh_group"
    values = ["DHGroup1", "DHGroup14", "DHGroup2", "DHGroup2048", "DHGroup24", "ECP256", "ECP384", "None"]
  }

  respell {
    paths  = "ipsec_policy.ike_encryption"
    values = ["AES128", "AES192", "AES256", "DES", "DES3", "GCMAES128", "GCMAES256"]
  }

  respell {
    paths  = "ipsec_policy.ike_integrity"
    values = ["GCMAES128", "GCMAES256", "MD5", "SHA1", "SHA256", "SHA384"]
  }

  respell {
    paths  = "ipsec_policy.ipsec_encryption"
    values = ["AES128", "AES192", "AES256", "DES", "DES3", "GCMAES128", "GCMAES192", "GCMAES256", "None"]
  }

  respell {
    paths  = "ipsec_policy.ipsec_integrity"
    values = ["GCMAES128", "GCMAES192", "GCMAES256", "MD5", "SHA1", "SHA256"]
  }

  respell {
    paths  = "ipsec_policy.pfs_group"
    values = ["ECP256", "ECP384", "None", "PFS1", "PFS14", "PFS2", "PFS2048", "PFS24", "PFSMM"]
  }

  respell {
    paths  = "type"
    values = ["ExpressRoute", "IPsec", "Vnet2Vnet"]
  }
}
