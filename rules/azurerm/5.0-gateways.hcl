# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

rule "gateway-authentication-certificates" {
  resource = "azurerm_application_gateway"
  why      = "Authentication certificates were only for the first generation of gateways, which Azure has retired."

  remove {
    arguments = ["authentication_certificate", "backend_http_settings.authentication_certificate"]
    only_if   = !coalesce(old.authentication_certificate, false) || contains(["Basic", "Standard_v2", "WAF_v2"], top.sku.tier)
    reason    = "this gateway can have none"
    otherwise = <<-TEXT
      Move to a v2 gateway. Give the backend's root certificate as a `trusted_root_certificate`, and name it in
      `trusted_root_certificate_names`.
    TEXT
  }
}

rule "gateway-authentication-outputs" {
  data = "azurerm_application_gateway"
  why  = "Authentication certificates were only for the first generation of gateways, which Azure has retired."

  gone {
    paths  = ["authentication_certificate", "backend_http_settings.authentication_certificate"]
    remedy = "A v2 gateway has `trusted_root_certificate` and `trusted_root_certificate_names` instead."
  }
}

# The guide says that it defaults to true. The provider has no default, and sends false.
rule "waf-upload-enforcement" {
  resource = "azurerm_web_application_firewall_policy"
  why      = <<-TEXT
    A policy that leaves out `file_upload_enforcement` now has it switched off. Policies from before 4.8, and imported
    ones, may have it on.
  TEXT
  effect   = "disrupts"

  ignore "policy_settings.file_upload_enforcement" {}
}

rule "network-service-endpoints" {
  resource = "azurerm_virtual_network"
  why      = "Each service endpoint of a subnet is now a block."
  steps    = <<-TEXT
    A subnet's service endpoints now have an order. If a plan only reorders them, it changes nothing.
  TEXT

  rewrite "subnet" {
    takes     = "service_endpoints"
    otherwise = "Write a `service_endpoint` block, with a `service`, for each of them."

    write {
      service_endpoint {
        _over   = old.service_endpoints
        service = item
      }
    }
  }

  keeps "subnet" {
    equal = toset(old.service_endpoints) == toset(new.service_endpoint.service)
  }
}

rule "gateway-connection-bgp-output" {
  data = "azurerm_virtual_network_gateway_connection"
  why  = "The output has a new name, and the same meaning."

  rename "enable_bgp" {
    to = "bgp_enabled"
  }
}

rule "gateway-scale-units" {
  resource = "azurerm_virtual_network_gateway"
  why      = "A new gateway of the SKU `ErGwScale` must now have scale units. An existing one keeps those that it has."
  effect   = "none"

  advise {
    unset       = ["minimum_scale_unit", "maximum_scale_unit"]
    when        = shows(old.sku, "ErGwScale")
    stays_valid = true
    remedy      = "Set both to the values that are in the state."
  }
}
