module = "terraform-aws-modules/rds-aurora/aws"
name   = "terraform-aws-rds-aurora"
since  = "10.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds-aurora/blob/master/docs/UPGRADE-10.0.md"

rule "security-group-rule-keys" {
  why    = "A security group rule now has the arguments of `aws_vpc_security_group_ingress_rule`."
  inside = "security_group_rules.*"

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
    otherwise = "Set `referenced_security_group_id = \"self\"`."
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
    otherwise = "Split it into `security_group_ingress_rules` and `security_group_egress_rules`."

    to = coalesce(old.type, "ingress") == "ingress" ? "security_group_ingress_rules" : "security_group_egress_rules"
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
