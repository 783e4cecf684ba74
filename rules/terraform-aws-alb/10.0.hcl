module = "terraform-aws-modules/alb/aws"
name   = "terraform-aws-alb"
since  = "10.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-alb/blob/master/docs/UPGRADE-10.0.md"

rule "empty-values" {
  why = "A setting is now left out with null, and no longer with an empty value."

  remove {
    arguments = [
      "access_logs",
      "additional_target_group_attachments",
      "connection_logs",
      "ipam_pools",
      "minimum_load_balancer_capacity",
      "route53_records",
      "security_group_egress_rules",
      "security_group_ingress_rules",
      "subnet_mapping",
      "target_groups",
      "timeouts",
    ]
    only_empty = true
  }

  rewrite {
    takes = "access_logs"

    write {
      access_logs = (
        shows(old.access_logs, []) ? (length(old.access_logs) > 0 ? old.access_logs : null) :
        old.access_logs
      )
    }
  }

  rewrite {
    takes = "connection_logs"

    write {
      connection_logs = (
        shows(old.connection_logs, []) ? (length(old.connection_logs) > 0 ? old.connection_logs : null) :
        old.connection_logs
      )
    }
  }
}

rule "tls-policy" {
  why    = "The default TLS policy now allows only TLS 1.3."
  inside = "listeners.*"
  effect = "changes_access"

  pin "ssl_policy" {
    value = "ELBSecurityPolicy-TLS13-1-2-Res-2021-06"
    when  = contains(["HTTPS", "TLS"], coalesce(old.protocol, call.default_protocol, "HTTP"))
  }
}

rule "target-group-arn" {
  why = "A target group from elsewhere is now a `target_group_arn`. The old key is ignored, with no error."
  inside = [
    "listeners.*.forward",
    "listeners.*.weighted_forward.target_groups.*",
    "listeners.*.rules.*.actions.*.target_groups.*",
  ]

  rename "arn" {
    to = "target_group_arn"
  }
}

rule "stickiness-duration" {
  effect = "changes_in_place"
  why    = "Stickiness no longer has a default `duration`."
  inside = ["listeners.*.weighted_forward.stickiness", "listeners.*.rules.*.actions.*.stickiness"]

  pin "duration" {
    value = 60
  }
}

rule "source-stickiness" {
  effect = "changes_in_place"
  why    = "A network load balancer no longer sets the type of its stickiness."
  inside = "target_groups.*.stickiness"

  pin "type" {
    value = "source_ip"
  }
}

rule "rule-actions" {
  why    = "The settings of a rule's action now lie under the name of its type."
  inside = "listeners.*.rules.*.actions.*"

  rewrite {
    takes = [
      "type",
      "authentication_request_extra_params",
      "on_unauthenticated_request",
      "scope",
      "session_cookie_name",
      "session_timeout",
      "user_pool_arn",
      "user_pool_client_id",
      "user_pool_domain",
    ]
    when   = old.type == "authenticate-cognito"
    drops  = "type"
    reason = "the key says the same"

    write {
      authenticate_cognito {
        _copy = [
          "authentication_request_extra_params",
          "on_unauthenticated_request",
          "scope",
          "session_cookie_name",
          "session_timeout",
          "user_pool_arn",
          "user_pool_client_id",
          "user_pool_domain",
        ]
      }
    }
  }

  rewrite {
    takes = [
      "type",
      "authentication_request_extra_params",
      "authorization_endpoint",
      "client_id",
      "client_secret",
      "issuer",
      "on_unauthenticated_request",
      "scope",
      "session_cookie_name",
      "session_timeout",
      "token_endpoint",
      "user_info_endpoint",
    ]
    when   = old.type == "authenticate-oidc"
    drops  = "type"
    reason = "the key says the same"

    write {
      authenticate_oidc {
        _copy = [
          "authentication_request_extra_params",
          "authorization_endpoint",
          "client_id",
          "client_secret",
          "issuer",
          "on_unauthenticated_request",
          "scope",
          "session_cookie_name",
          "session_timeout",
          "token_endpoint",
          "user_info_endpoint",
        ]
      }
    }
  }

  rewrite {
    takes  = ["type", "content_type", "message_body", "status_code"]
    when   = old.type == "fixed-response"
    drops  = "type"
    reason = "the key says the same"

    write {
      fixed_response {
        _copy = ["content_type", "message_body", "status_code"]
      }
    }
  }

  rewrite {
    takes  = ["type", "target_group_arn", "target_group_key"]
    when   = old.type == "forward"
    drops  = "type"
    reason = "the key says the same"

    write {
      forward {
        _copy = ["target_group_arn", "target_group_key"]
      }
    }
  }

  rewrite {
    takes  = ["type", "host", "path", "port", "protocol", "query", "status_code"]
    when   = old.type == "redirect"
    drops  = "type"
    reason = "the key says the same"

    write {
      redirect {
        _copy = ["host", "path", "port", "protocol", "query", "status_code"]
      }
    }
  }

  rewrite {
    takes  = ["type", "stickiness", "target_groups"]
    when   = old.type == "weighted-forward"
    drops  = "type"
    reason = "the key says the same"

    write {
      weighted_forward {
        _copy = ["stickiness", "target_groups"]
      }
    }
  }

  gone {
    paths  = "type"
    remedy = "Put the settings under the key of their type, such as `forward`."
  }
}

rule "one-condition" {
  why    = "An entry of `conditions` is now one condition, and AWS allows it one field."
  inside = "listeners.*.rules.*.conditions.*"
  effect = "disrupts"

  advise {
    declared = true
    when = length([
      written(old.host_header) ? 1 : null,
      written(old.http_header) ? 1 : null,
      written(old.http_request_method) ? 1 : null,
      written(old.path_pattern) ? 1 : null,
      written(old.query_string) ? 1 : null,
      written(old.source_ip) ? 1 : null,
    ]) > 1
    stays_valid = true
    remedy      = "Give each field an entry of its own."
  }
}

rule "query-strings" {
  why    = "`query_string` must now be a list."
  inside = "listeners.*.rules.*.conditions.*"

  rewrite {
    takes = "query_string"

    write {
      query_string = (
        is_map(old.query_string) ? [old.query_string] :
        is_list(old.query_string) ? old.query_string :
        flatten([old.query_string])
      )
    }
  }
}

rule "own-tags-10" {
  why     = <<-EOT
    The module no longer adds the tag `terraform-aws-modules`, and gives each security group rule a `Name` tag. Your
    other tags stay.
  EOT
  differs = ["*.*.*.terraform-aws-modules", "aws_vpc_security_group_{ingress,egress}_rule.this.*.Name"]
}
