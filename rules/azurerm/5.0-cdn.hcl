# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

rule "cdn-domain-tls" {
  resource = "azurerm_cdn_endpoint_custom_domain"
  effect   = "none"
  why      = "A custom domain now takes only TLS 1.2."

  advise {
    set    = "cdn_managed_https.tls_version"
    when   = shows(old.cdn_managed_https.tls_version, "None", "TLS10")
    remedy = "Check that its clients can use TLS 1.2, and set `TLS12`."
  }

  advise {
    set    = "user_managed_https.tls_version"
    when   = shows(old.user_managed_https.tls_version, "None", "TLS10")
    remedy = "Check that its clients can use TLS 1.2, and set `TLS12`."
  }
}

rule "frontdoor-tls-output" {
  data = "azurerm_cdn_frontdoor_custom_domain"
  why  = "The output has a new name, and the same meaning."

  rename "tls.minimum_tls_version" {
    to = "minimum_version"
  }
}

rule "frontdoor-id-case" {
  resource = "azurerm_cdn_frontdoor_{origin,route,security_policy}"
  effect   = "none"
  why      = "The provider now checks the letter case of these ids."

  advise {
    set = [
      "private_link.private_link_target_id",
      "cdn_frontdoor_rule_set_ids",
      "security_policies.firewall.association.domain.cdn_frontdoor_domain_id",
    ]
    matching = "*/{resourcegroups,afdendpoints,customdomains,rulesets}/*"
    remedy   = "Write the id as its resource's `id` has it, with `resourceGroups`, `afdEndpoints`, `ruleSets` and so on."
  }
}

rule "frontdoor-rule-behaviour" {
  resource = "azurerm_cdn_frontdoor_rule"
  why      = "The argument has a new spelling, and the same meaning."

  rename "behavior_on_match" {
    to = "behaviour_on_match"
  }
}

rule "frontdoor-rule-actions" {
  resource = "azurerm_cdn_frontdoor_rule"
  why      = <<-TEXT
    A rule's actions and their arguments have new names. A redirect now leaves out what it keeps of the request, where it
    had an empty string.
  TEXT

  rewrite "actions" {
    takes = "request_header_action"

    write {
      modify_request_header {
        _each        = old.request_header_action
        operator     = old.header_action
        header_name  = old.header_name
        header_value = old.value
      }
    }
  }

  rewrite "actions" {
    takes = "response_header_action"

    write {
      modify_response_header {
        _each        = old.response_header_action
        operator     = old.header_action
        header_name  = old.header_name
        header_value = old.value
      }
    }
  }

  rewrite "actions" {
    takes = "url_redirect_action"

    write {
      url_redirect {
        _each                 = old.url_redirect_action
        redirect_type         = old.redirect_type
        redirect_protocol     = old.redirect_protocol
        destination_host_name = old.destination_hostname == "" ? null : old.destination_hostname
        destination_path      = old.destination_path == "" ? null : old.destination_path
        query_string          = old.query_string == "" ? null : old.query_string
        destination_fragment  = old.destination_fragment == "" ? null : old.destination_fragment
      }
    }
  }

  rewrite "actions" {
    takes = "url_rewrite_action"

    write {
      url_rewrite {
        _each                           = old.url_rewrite_action
        source_pattern                  = old.source_pattern
        destination_path                = old.destination
        preserve_unmatched_path_enabled = old.preserve_unmatched_path
      }
    }
  }

  rewrite "actions" {
    takes     = "route_configuration_override_action"
    only_if   = written(old.route_configuration_override_action.cache_behavior)
    otherwise = <<-TEXT
      Write a `route_configuration_override`, with the `origin_group` and `caching` that the rule has in Azure. Without a
      cache, `behaviour` is `Disabled`.
    TEXT

    write {
      route_configuration_override {
        _each = old.route_configuration_override_action

        # Version 4 took a protocol only with a group, and the protocol is more often a literal.
        origin_group {
          _when                         = old.forwarding_protocol != null
          cdn_frontdoor_origin_group_id = old.cdn_frontdoor_origin_group_id
          forwarding_protocol           = old.forwarding_protocol
        }

        # Version 4 ignored compression without a cache, and version 5 refuses it.
        caching {
          behaviour               = old.cache_behavior
          duration                = old.cache_duration
          compression_enabled     = old.cache_behavior == "Disabled" ? null : old.compression_enabled
          query_string_behaviour  = old.query_string_caching_behavior
          query_string_parameters = old.query_string_parameters
        }
      }
    }
  }

  keeps "actions" {
    equal = [
      old.request_header_action.header_action == new.modify_request_header.operator,
      old.request_header_action.header_name == new.modify_request_header.header_name,
      old.request_header_action.value == new.modify_request_header.header_value,
      old.response_header_action.header_action == new.modify_response_header.operator,
      old.response_header_action.header_name == new.modify_response_header.header_name,
      old.response_header_action.value == new.modify_response_header.header_value,
      old.url_redirect_action.redirect_type == new.url_redirect.redirect_type,
      old.url_redirect_action.redirect_protocol == new.url_redirect.redirect_protocol,
      old.url_redirect_action.destination_hostname == new.url_redirect.destination_host_name,
      old.url_redirect_action.destination_path == new.url_redirect.destination_path,
      old.url_redirect_action.query_string == new.url_redirect.query_string,
      old.url_redirect_action.destination_fragment == new.url_redirect.destination_fragment,
      old.url_rewrite_action.source_pattern == new.url_rewrite.source_pattern,
      old.url_rewrite_action.destination == new.url_rewrite.destination_path,
      old.url_rewrite_action.preserve_unmatched_path == new.url_rewrite.preserve_unmatched_path_enabled,
      old.route_configuration_override_action.cdn_frontdoor_origin_group_id == new.route_configuration_override.origin_group.cdn_frontdoor_origin_group_id,
      old.route_configuration_override_action.forwarding_protocol == new.route_configuration_override.origin_group.forwarding_protocol,
      old.route_configuration_override_action.cache_behavior == new.route_configuration_override.caching.behaviour,
      old.route_configuration_override_action.cache_duration == new.route_configuration_override.caching.duration,
      old.route_configuration_override_action.query_string_caching_behavior == new.route_configuration_override.caching.query_string_behaviour,
      old.route_configuration_override_action.query_string_parameters == new.route_configuration_override.caching.query_string_parameters,
      (
        (old.route_configuration_override_action.compression_enabled == true && old.route_configuration_override_action.cache_behavior != "Disabled") ==
        (new.route_configuration_override.caching.compression_enabled == true)
      ),
    ]
  }
}
