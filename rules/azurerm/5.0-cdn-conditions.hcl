# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

rule "frontdoor-rule-conditions" {
  resource = "azurerm_cdn_frontdoor_rule"
  effect   = "none"
  why      = "A rule's conditions and their arguments have new names. A negated condition now has an operator that starts with `Not`."

  advise {
    set      = "conditions.{remote,socket}_address_condition.operator"
    matching = "Any"
    remedy   = "An address can no longer be matched with `Any`. Delete the condition, which held for every request unless it was negated."
  }

  rewrite "conditions" {
    takes = "client_port_condition"

    write {
      client_port {
        _each    = old.client_port_condition
        operator = coalesce(old.negate_condition, false) ? "Not${old.operator}" : old.operator
        values   = old.match_values
      }
    }
  }

  rewrite "conditions" {
    takes = "cookies_condition"

    write {
      request_cookies {
        _each      = old.cookies_condition
        name       = old.cookie_name
        operator   = coalesce(old.negate_condition, false) ? "Not${old.operator}" : old.operator
        values     = old.match_values
        transforms = old.transforms
      }
    }
  }

  rewrite "conditions" {
    takes = "host_name_condition"

    write {
      host_name {
        _each      = old.host_name_condition
        operator   = coalesce(old.negate_condition, false) ? "Not${old.operator}" : old.operator
        values     = old.match_values
        transforms = old.transforms
      }
    }
  }

  rewrite "conditions" {
    takes = "http_version_condition"

    write {
      http_version {
        _each    = old.http_version_condition
        operator = coalesce(old.negate_condition, false) ? "Not${coalesce(old.operator, "Equal")}" : coalesce(old.operator, "Equal")
        values   = old.match_values
      }
    }
  }

  rewrite "conditions" {
    takes = "is_device_condition"

    write {
      device_type {
        _each    = old.is_device_condition
        operator = coalesce(old.negate_condition, false) ? "Not${coalesce(old.operator, "Equal")}" : coalesce(old.operator, "Equal")
        values   = old.match_values
      }
    }
  }

  rewrite "conditions" {
    takes = "post_args_condition"

    write {
      post_argument {
        _each      = old.post_args_condition
        name       = old.post_args_name
        operator   = coalesce(old.negate_condition, false) ? "Not${old.operator}" : old.operator
        values     = old.match_values
        transforms = old.transforms
      }
    }
  }

  rewrite "conditions" {
    takes = "query_string_condition"

    write {
      query_string {
        _each      = old.query_string_condition
        operator   = coalesce(old.negate_condition, false) ? "Not${old.operator}" : old.operator
        values     = old.match_values
        transforms = old.transforms
      }
    }
  }

  rewrite "conditions" {
    takes = "remote_address_condition"

    write {
      remote_address {
        _each    = old.remote_address_condition
        operator = coalesce(old.negate_condition, false) ? "Not${coalesce(old.operator, "IPMatch")}" : coalesce(old.operator, "IPMatch")
        values   = old.match_values
      }
    }
  }

  rewrite "conditions" {
    takes = "request_body_condition"

    write {
      request_body {
        _each      = old.request_body_condition
        operator   = coalesce(old.negate_condition, false) ? "Not${old.operator}" : old.operator
        values     = old.match_values
        transforms = old.transforms
      }
    }
  }

  rewrite "conditions" {
    takes = "request_header_condition"

    write {
      request_header {
        _each      = old.request_header_condition
        name       = old.header_name
        operator   = coalesce(old.negate_condition, false) ? "Not${old.operator}" : old.operator
        values     = old.match_values
        transforms = old.transforms
      }
    }
  }

  rewrite "conditions" {
    takes = "request_method_condition"

    write {
      request_method {
        _each    = old.request_method_condition
        operator = coalesce(old.negate_condition, false) ? "Not${coalesce(old.operator, "Equal")}" : coalesce(old.operator, "Equal")
        values   = old.match_values
      }
    }
  }

  rewrite "conditions" {
    takes = "request_scheme_condition"

    write {
      request_scheme {
        _each    = old.request_scheme_condition
        operator = coalesce(old.negate_condition, false) ? "Not${coalesce(old.operator, "Equal")}" : coalesce(old.operator, "Equal")
        values   = old.match_values
      }
    }
  }

  rewrite "conditions" {
    takes = "request_uri_condition"

    write {
      request_url {
        _each      = old.request_uri_condition
        operator   = coalesce(old.negate_condition, false) ? "Not${old.operator}" : old.operator
        values     = old.match_values
        transforms = old.transforms
      }
    }
  }

  rewrite "conditions" {
    takes = "server_port_condition"

    write {
      server_port {
        _each    = old.server_port_condition
        operator = coalesce(old.negate_condition, false) ? "Not${old.operator}" : old.operator
        values   = old.match_values
      }
    }
  }

  rewrite "conditions" {
    takes = "socket_address_condition"

    write {
      socket_address {
        _each    = old.socket_address_condition
        operator = coalesce(old.negate_condition, false) ? "Not${coalesce(old.operator, "IPMatch")}" : coalesce(old.operator, "IPMatch")
        values   = old.match_values
      }
    }
  }

  rewrite "conditions" {
    takes = "ssl_protocol_condition"

    write {
      ssl_protocol {
        _each    = old.ssl_protocol_condition
        operator = coalesce(old.negate_condition, false) ? "Not${coalesce(old.operator, "Equal")}" : coalesce(old.operator, "Equal")
        values   = old.match_values
      }
    }
  }

  rewrite "conditions" {
    takes = "url_file_extension_condition"

    write {
      request_file_extension {
        _each      = old.url_file_extension_condition
        operator   = coalesce(old.negate_condition, false) ? "Not${old.operator}" : old.operator
        values     = old.match_values
        transforms = old.transforms
      }
    }
  }

  rewrite "conditions" {
    takes = "url_filename_condition"

    write {
      request_filename {
        _each      = old.url_filename_condition
        operator   = coalesce(old.negate_condition, false) ? "Not${old.operator}" : old.operator
        values     = old.match_values
        transforms = old.transforms
      }
    }
  }

  rewrite "conditions" {
    takes = "url_path_condition"

    write {
      request_path {
        _each      = old.url_path_condition
        operator   = coalesce(old.negate_condition, false) ? "Not${old.operator}" : old.operator
        values     = old.match_values
        transforms = old.transforms
      }
    }
  }

  keeps "conditions" {
    equal = [
      (
        [for it in old.client_port_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values]] ==
        [for it in new.client_port : [it.operator, it.values]]
      ),
      (
        [for it in old.cookies_condition : [it.cookie_name, it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values, it.transforms]] ==
        [for it in new.request_cookies : [it.name, it.operator, it.values, it.transforms]]
      ),
      (
        [for it in old.host_name_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values, it.transforms]] ==
        [for it in new.host_name : [it.operator, it.values, it.transforms]]
      ),
      (
        [for it in old.http_version_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values]] ==
        [for it in new.http_version : [it.operator, it.values]]
      ),
      (
        [for it in old.is_device_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values]] ==
        [for it in new.device_type : [it.operator, it.values]]
      ),
      (
        [for it in old.post_args_condition : [it.post_args_name, it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values, it.transforms]] ==
        [for it in new.post_argument : [it.name, it.operator, it.values, it.transforms]]
      ),
      (
        [for it in old.query_string_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values, it.transforms]] ==
        [for it in new.query_string : [it.operator, it.values, it.transforms]]
      ),
      (
        [for it in old.remote_address_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values]] ==
        [for it in new.remote_address : [it.operator, it.values]]
      ),
      (
        [for it in old.request_body_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values, it.transforms]] ==
        [for it in new.request_body : [it.operator, it.values, it.transforms]]
      ),
      (
        [for it in old.request_header_condition : [it.header_name, it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values, it.transforms]] ==
        [for it in new.request_header : [it.name, it.operator, it.values, it.transforms]]
      ),
      (
        [for it in old.request_method_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values]] ==
        [for it in new.request_method : [it.operator, it.values]]
      ),
      (
        [for it in old.request_scheme_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values]] ==
        [for it in new.request_scheme : [it.operator, it.values]]
      ),
      (
        [for it in old.request_uri_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values, it.transforms]] ==
        [for it in new.request_url : [it.operator, it.values, it.transforms]]
      ),
      (
        [for it in old.server_port_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values]] ==
        [for it in new.server_port : [it.operator, it.values]]
      ),
      (
        [for it in old.socket_address_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values]] ==
        [for it in new.socket_address : [it.operator, it.values]]
      ),
      (
        [for it in old.ssl_protocol_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values]] ==
        [for it in new.ssl_protocol : [it.operator, it.values]]
      ),
      (
        [for it in old.url_file_extension_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values, it.transforms]] ==
        [for it in new.request_file_extension : [it.operator, it.values, it.transforms]]
      ),
      (
        [for it in old.url_filename_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values, it.transforms]] ==
        [for it in new.request_filename : [it.operator, it.values, it.transforms]]
      ),
      (
        [for it in old.url_path_condition : [it.negate_condition ? "Not${it.operator}" : it.operator, it.match_values, it.transforms]] ==
        [for it in new.request_path : [it.operator, it.values, it.transforms]]
      ),
    ]
  }
}
