module = "terraform-aws-modules/alb/aws"
name   = "terraform-aws-alb"
since  = "9.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-alb/blob/master/docs/UPGRADE-9.0.md"

rule "empty-lists" {
  why = "The lists are now maps."

  remove {
    arguments = [
      "extra_ssl_certs",
      "http_tcp_listener_rules",
      "http_tcp_listeners",
      "https_listener_rules",
      "https_listeners",
      "security_group_rules",
      "target_groups",
    ]
    only_empty = true
  }
}

rule "names" {
  why = "The load balancer has new names for its switch, timeouts and outputs."
  differs = [
    "var.desync_mitigation_mode",
    "var.enable_http2",
    "var.enable_tls_version_and_cipher_suite_headers",
    "var.enable_waf_fail_open",
    "var.idle_timeout",
    "var.internal",
    "var.ip_address_type",
    "var.preserve_host_header",
    "var.xff_header_processing_mode",
  ]

  rename "create_lb" {
    to = "create"
  }

  rewrite {
    takes = [
      "load_balancer_create_timeout",
      "load_balancer_update_timeout",
      "load_balancer_delete_timeout",
    ]

    write {
      timeouts {
        create = old.load_balancer_create_timeout
        update = old.load_balancer_update_timeout
        delete = old.load_balancer_delete_timeout
      }
    }
  }

  redirect "lb_arn" {
    to = new.arn
  }

  redirect "lb_arn_suffix" {
    to = new.arn_suffix
  }

  redirect "lb_dns_name" {
    to = new.dns_name
  }

  redirect "lb_id" {
    to = new.id
  }

  redirect "lb_zone_id" {
    to = new.zone_id
  }
}

rule "attributes" {
  why    = "The load balancer has other defaults for headers, zones and its deletion."
  effect = "disrupts"

  pin "drop_invalid_header_fields" {
    value = false
    when  = !is_literal(old.load_balancer_type) || old.load_balancer_type == "application"
  }

  pin "enable_xff_client_port" {
    value = true
    when  = !is_literal(old.load_balancer_type) || old.load_balancer_type == "application"
  }

  remove {
    arguments = "enable_xff_client_port"
    values    = [false]
    reason    = "that is the default again"
  }

  pin "enable_cross_zone_load_balancing" {
    value = false
    when = (
      written(old.load_balancer_type) &&
      !(is_literal(old.load_balancer_type) && old.load_balancer_type == "application")
    )
  }

  pin "enable_deletion_protection" {
    value = false
  }
}

rule "web-acl" {
  why    = "A `web_acl_arn` now counts only with `associate_web_acl`."
  effect = "changes_access"

  pin "associate_web_acl" {
    value = old.web_acl_arn != null
    when  = written(old.web_acl_arn)
  }
}

rule "security-group-defaults" {
  why    = <<-EOT
    A load balancer of any type now gets a security group, and the group has another description. Either would
    replace something.
  EOT
  effect = "replaces"

  pin "create_security_group" {
    value = old.load_balancer_type == "application"
    when = (
      written(old.load_balancer_type) &&
      !(is_literal(old.load_balancer_type) && old.load_balancer_type == "application")
    )
  }

  advise {
    set = "create_security_group"
    when = (
      is_literal(old.create_security_group) &&
      old.create_security_group &&
      written(old.load_balancer_type) &&
      old.load_balancer_type != "application"
    )
    stays_valid = true
    remedy      = "It had no effect on this type, and would now replace the load balancer. Set it to false."
  }

  pin "security_group_description" {
    value = "Managed by Terraform"
    when  = !(is_literal(old.create_security_group) && !old.create_security_group)
  }
}

rule "security-group-rule-keys" {
  why    = "A security group rule now has the arguments of `aws_vpc_security_group_ingress_rule`."
  inside = "security_group_rules.*"

  rewrite {
    takes  = ["protocol", "from_port", "to_port"]
    drops  = ["from_port", "to_port"]
    reason = "a rule for all protocols has no ports"
    when   = contains(["-1", "all"], lower(tostring(old.protocol)))

    write {
      ip_protocol = "-1"
    }
  }

  rename "protocol" {
    to = "ip_protocol"
  }

  remove {
    arguments  = ["cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids"]
    only_empty = true
  }

  remove {
    arguments = "self"
    values    = [false]
    reason    = "it was off"
    otherwise = "Set `referenced_security_group_id` to this call's output `security_group_id`."
  }

  rename "source_security_group_id" {
    to = "referenced_security_group_id"
  }

  rewrite {
    takes     = "cidr_blocks"
    only_if   = length(old.cidr_blocks) == 1 && !written(old.referenced_security_group_id)
    otherwise = "A rule now has one source. Write one rule for each range, prefix list or group."

    write {
      cidr_ipv4 = one(old.cidr_blocks)
    }
  }

  rewrite {
    takes     = "ipv6_cidr_blocks"
    only_if   = length(old.ipv6_cidr_blocks) == 1 && !written(old.cidr_ipv4) && !written(old.cidr_blocks)
    otherwise = "A rule now has one source. Write one rule for each range, prefix list or group."

    write {
      cidr_ipv6 = one(old.ipv6_cidr_blocks)
    }
  }

  rewrite {
    takes = "prefix_list_ids"
    only_if = (
      length(old.prefix_list_ids) == 1 &&
      !written(old.cidr_ipv4) &&
      !written(old.cidr_ipv6) &&
      !written(old.referenced_security_group_id)
    )
    otherwise = "A rule now has one source. Write one rule for each range, prefix list or group."

    write {
      prefix_list_id = one(old.prefix_list_ids)
    }
  }
}

rule "security-group-rules" {
  why     = "`security_group_rules` is now two inputs, and its rules are resources of other types."
  effect  = "changes_access"
  differs = "aws_security_group_rule.this"

  advise {
    set         = "security_group_rules"
    when        = !(is_literal(old.create_security_group) && !old.create_security_group)
    stays_valid = true
    remedy      = <<-EOT
      Each `aws_security_group_rule.this` would be destroyed while its successor is created, which can fail as a
      duplicate and leave the port closed. Add a `removed` block for it with `destroy = false`, and import each rule
      by its `sgr-` id into `aws_vpc_security_group_ingress_rule.this` or `aws_vpc_security_group_egress_rule.this`,
      under the same key.
    EOT
  }

  regroup "security_group_rules" {
    is_map    = true
    to        = old.type == "ingress" ? "security_group_ingress_rules" : "security_group_egress_rules"
    otherwise = "Split it into `security_group_ingress_rules` and `security_group_egress_rules`."
  }
}

rule "security-group-rule-type" {
  why    = "The input that a rule is in now gives its direction."
  inside = ["security_group_ingress_rules.*", "security_group_egress_rules.*"]

  remove {
    arguments = "type"
    reason    = "its input says the same"
  }
}

rule "target-group-keys" {
  why     = <<-EOT
    A target group is now kept by key, has new names for its port and protocol, and attaches a target by default.
  EOT
  inside  = "target_groups.*"
  effect  = "replaces"
  differs = ["aws_lambda_permission.lb", "aws_lb_target_group_attachment.this"]

  moved {
    from      = "aws_lb_target_group.main[${key}]"
    to        = "aws_lb_target_group.this[\"${key}\"]"
    otherwise = "It would be destroyed. Move it to its key, as the guide shows."
  }

  advise {
    set         = ["port", "protocol", "vpc_id"]
    stays_valid = true
    remedy      = "It had no effect, and would now replace the target group. Delete it."
  }

  rename "backend_port" {
    to = "port"
  }

  rename "backend_protocol" {
    to    = "protocol"
    value = upper(old)
  }

  rewrite {
    takes = "protocol_version"

    write {
      protocol_version = upper(old.protocol_version)
    }
  }

  pin "create_attachment" {
    value = false
  }

  gone {
    paths  = "targets"
    remedy = <<-EOT
      These targets would be detached, and lose their `aws_lambda_permission.lb`. List them in
      `additional_target_group_attachments`, and move each `aws_lb_target_group_attachment.this["N.KEY"]` to its key
      in `aws_lb_target_group_attachment.additional`.
    EOT
  }
}

rule "target-groups" {
  why = "The target groups are now a map, in the input and in the outputs."

  regroup "target_groups" {}

  redirect "target_group_arns" {
    to = [for index in range(length(new.target_groups)) : new.target_groups[index].arn]
  }

  redirect "target_group_arn_suffixes" {
    to = [for index in range(length(new.target_groups)) : new.target_groups[index].arn_suffix]
  }

  redirect "target_group_names" {
    to = [for index in range(length(new.target_groups)) : new.target_groups[index].name]
  }
}

rule "listener-actions" {
  effect = "none"
  why    = "A listener's action is now the key that it sets."
  inside = ["http_tcp_listeners.*", "https_listeners.*"]

  rename "forward" {
    to = "weighted_forward"
  }

  pin "forward" {
    value = { target_group_key = tostring(coalesce(old.target_group_index, key)) }
    when = (
      !written(old.weighted_forward) &&
      !contains(["fixed-response", "redirect"], coalesce(old.action_type, "forward"))
    )
  }

  remove {
    arguments = "action_type"
    only_if   = is_literal(old.action_type)
    reason    = "the key of the action says the same"
    otherwise = "Set only the key of the action that it chooses, such as `forward` or `redirect`."
  }

  remove {
    arguments = "target_group_index"
    reason    = "`forward` now names the target group"
  }
}

rule "listener-tls" {
  why    = "A listener now has HTTP as its default protocol, and a stricter default TLS policy."
  inside = "https_listeners.*"
  effect = "changes_access"

  pin "protocol" {
    value = "HTTPS"
  }

  pin "ssl_policy" {
    value = coalesce(call.listener_ssl_policy_default, "ELBSecurityPolicy-2016-08")
  }
}

rule "certificates" {
  why     = "The default TLS policy and the further certificates now belong to each listener."
  differs = "aws_lb_listener_certificate.https_listener"

  remove {
    arguments = "listener_ssl_policy_default"
    reason    = "each listener now has its `ssl_policy`"
  }

  gone {
    paths  = "extra_ssl_certs"
    remedy = <<-EOT
      These certificates would be detached. List them in the `additional_certificate_arns` of their listener, and move
      each `aws_lb_listener_certificate.https_listener[N]` to `aws_lb_listener_certificate.this["LISTENER/POSITION"]`.
    EOT
  }
}

rule "target-group-indexes" {
  why = "An action now names its target group by key."
  inside = [
    "http_tcp_listeners.*.weighted_forward.target_groups.*",
    "https_listeners.*.weighted_forward.target_groups.*",
    "http_tcp_listener_rules.*.actions.*",
    "http_tcp_listener_rules.*.actions.*.target_groups.*",
    "https_listener_rules.*.actions.*",
    "https_listener_rules.*.actions.*.target_groups.*",
  ]
  effect = "disrupts"

  advise {
    unset       = "target_group_index"
    when        = old.type == "forward"
    stays_valid = true
    remedy      = "It went to the target group at the rule's own position. Set `target_group_key` to that."
  }

  rename "target_group_index" {
    to    = "target_group_key"
    value = tostring(old)
  }
}

rule "cognito-request" {
  why    = "Cognito took `on_unauthenticated_request` under a misspelt name."
  inside = ["https_listeners.*.authenticate_cognito", "https_listener_rules.*.actions.*"]

  rename "on_authenticated_request" {
    to = "on_unauthenticated_request"
  }
}

rule "rule-conditions" {
  why    = "A rule's conditions now have the form of the provider's blocks."
  inside = ["http_tcp_listener_rules.*.conditions.*", "https_listener_rules.*.conditions.*"]

  rewrite {
    takes = "host_headers"

    write {
      host_header = { values = old.host_headers }
    }
  }

  rewrite {
    takes = "http_request_methods"

    write {
      http_request_method = { values = old.http_request_methods }
    }
  }

  rewrite {
    takes = "path_patterns"

    write {
      path_pattern = { values = old.path_patterns }
    }
  }

  rewrite {
    takes = "source_ips"

    write {
      source_ip = { values = old.source_ips }
    }
  }

  rewrite {
    takes     = "http_headers"
    otherwise = "Give each header a condition of its own, as its `http_header`."
    only_if   = length(old.http_headers) == 1

    write {
      http_header = one(old.http_headers)
    }
  }

  rename "query_strings" {
    to = "query_string"
  }
}

rule "http-listener-addresses" {
  why    = "Listeners are now kept by key."
  inside = "http_tcp_listeners.*"

  moved {
    from      = "aws_lb_listener.frontend_http_tcp[${key}]"
    to        = "aws_lb_listener.this[\"http-${key}\"]"
    otherwise = "It would be destroyed. Move it to its key, as the guide shows."
  }
}

rule "http-rule-addresses" {
  why    = "Listener rules are now kept by the keys of their listener and their own."
  inside = "http_tcp_listener_rules.*"

  moved {
    from      = "aws_lb_listener_rule.http_tcp_listener_rule[${key}]"
    to        = "aws_lb_listener_rule.this[\"http-${coalesce(old.http_tcp_listener_index, key)}/${key}\"]"
    otherwise = "It would be destroyed. Move it to its key, as the guide shows."
  }

  remove {
    arguments = "http_tcp_listener_index"
    only_if   = length(call.http_tcp_listeners) == 1
    reason    = "the rule goes into the only listener"
  }
}

rule "http-rule-keys" {
  why = "Listener rules are now a map."

  regroup "http_tcp_listener_rules" {}
}

rule "http-rules" {
  effect = "none"
  why    = "Listener rules now lie in their listener."
  inside = "http_tcp_listeners.*"

  pin "rules" {
    value = call.http_tcp_listener_rules
    when  = is_literal(length(call.http_tcp_listeners)) && length(call.http_tcp_listeners) == 1
  }
}

rule "http-listeners" {
  why = "The two lists of listeners are now one map."

  remove {
    arguments = "http_tcp_listener_rules"
    only_if   = is_literal(length(old.http_tcp_listeners)) && length(old.http_tcp_listeners) == 1
    reason    = "its rules are now in the listener"
    otherwise = "Put each rule into the `rules` of its listener, under its present key. Otherwise it is destroyed."
  }

  regroup "http_tcp_listeners" {
    to   = "listeners"
    adds = true
    key  = "http-${key}"
  }
}

rule "https-listener-addresses" {
  why    = "Listeners are now kept by key."
  inside = "https_listeners.*"

  moved {
    from      = "aws_lb_listener.frontend_https[${key}]"
    to        = "aws_lb_listener.this[\"https-${key}\"]"
    otherwise = "It would be destroyed. Move it to its key, as the guide shows."
  }
}

rule "https-rule-addresses" {
  why    = "Listener rules are now kept by the keys of their listener and their own."
  inside = "https_listener_rules.*"

  moved {
    from      = "aws_lb_listener_rule.https_listener_rule[${key}]"
    to        = "aws_lb_listener_rule.this[\"https-${coalesce(old.https_listener_index, key)}/${key}\"]"
    otherwise = "It would be destroyed. Move it to its key, as the guide shows."
  }

  remove {
    arguments = "https_listener_index"
    only_if   = length(call.https_listeners) == 1
    reason    = "the rule goes into the only listener"
  }
}

rule "https-rule-keys" {
  why = "Listener rules are now a map."

  regroup "https_listener_rules" {}
}

rule "https-rules" {
  effect = "none"
  why    = "Listener rules now lie in their listener."
  inside = "https_listeners.*"

  pin "rules" {
    value = call.https_listener_rules
    when  = is_literal(length(call.https_listeners)) && length(call.https_listeners) == 1
  }
}

rule "https-listeners" {
  why = "The two lists of listeners are now one map."

  remove {
    arguments = "https_listener_rules"
    only_if   = is_literal(length(old.https_listeners)) && length(old.https_listeners) == 1
    reason    = "its rules are now in the listener"
    otherwise = "Put each rule into the `rules` of its listener, under its present key. Otherwise it is destroyed."
  }

  regroup "https_listeners" {
    to   = "listeners"
    adds = true
    key  = "https-${key}"
  }
}

rule "listener-outputs" {
  why = "All listeners are now in the output `listeners`."

  redirect "http_tcp_listener_arns" {
    to = [for name, listener in new.listeners : listener.arn if substr(name, 0, 5) == "http-"]
  }

  redirect "http_tcp_listener_ids" {
    to = [for name, listener in new.listeners : listener.id if substr(name, 0, 5) == "http-"]
  }

  redirect "https_listener_arns" {
    to = [for name, listener in new.listeners : listener.arn if substr(name, 0, 6) == "https-"]
  }

  redirect "https_listener_ids" {
    to = [for name, listener in new.listeners : listener.id if substr(name, 0, 6) == "https-"]
  }
}

rule "own-tag-9" {
  why     = "The module now gives its resources the tag `terraform-aws-modules`."
  differs = "*.*.*.terraform-aws-modules"
}
