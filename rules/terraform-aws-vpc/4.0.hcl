module = "terraform-aws-modules/vpc/aws"
name   = "terraform-aws-vpc"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-vpc/blob/master/docs/UPGRADE-4.0.md"

rule "default-resources" {
  effect = "changes_access"
  why    = <<-EOT
    The module now takes over the VPC's default security group, network ACL and route table, and deletes the
    rules and routes that they have.
  EOT

  pin "manage_default_network_acl" { value = false }
  pin "manage_default_route_table" { value = false }
  pin "manage_default_security_group" { value = false }
}

rule "public-ip" {
  effect = "changes_access"
  why    = <<-EOT
    `map_public_ip_on_launch` is now false by default, so new instances in public subnets would get no public
    address.
  EOT

  pin "map_public_ip_on_launch" {
    value = true
    when  = written(old.public_subnets)
  }
}

rule "dns-hostnames" {
  effect = "changes_in_place"
  why    = "`enable_dns_hostnames` is now true by default."

  pin "enable_dns_hostnames" { value = false }
}

rule "classiclink" {
  why = "AWS has retired ClassicLink."

  remove {
    arguments = ["enable_classiclink", "enable_classiclink_dns_support", "default_vpc_enable_classiclink"]
    reason    = "the module no longer passed it on"
  }
}

rule "ipv6-on-creation" {
  effect = "changes_in_place"
  why    = "`assign_ipv6_address_on_creation` is gone. Each kind of subnet has an input of its own."

  pin "public_subnet_assign_ipv6_address_on_creation" {
    value = old.assign_ipv6_address_on_creation
    when = (
      written(old.public_subnets)
      && !(is_literal(old.assign_ipv6_address_on_creation) && !old.assign_ipv6_address_on_creation)
    )
  }

  pin "private_subnet_assign_ipv6_address_on_creation" {
    value = old.assign_ipv6_address_on_creation
    when = (
      written(old.private_subnets)
      && !(is_literal(old.assign_ipv6_address_on_creation) && !old.assign_ipv6_address_on_creation)
    )
  }

  pin "database_subnet_assign_ipv6_address_on_creation" {
    value = old.assign_ipv6_address_on_creation
    when = (
      written(old.database_subnets)
      && !(is_literal(old.assign_ipv6_address_on_creation) && !old.assign_ipv6_address_on_creation)
    )
  }

  pin "elasticache_subnet_assign_ipv6_address_on_creation" {
    value = old.assign_ipv6_address_on_creation
    when = (
      written(old.elasticache_subnets)
      && !(is_literal(old.assign_ipv6_address_on_creation) && !old.assign_ipv6_address_on_creation)
    )
  }

  pin "redshift_subnet_assign_ipv6_address_on_creation" {
    value = old.assign_ipv6_address_on_creation
    when = (
      written(old.redshift_subnets)
      && !(is_literal(old.assign_ipv6_address_on_creation) && !old.assign_ipv6_address_on_creation)
    )
  }

  pin "intra_subnet_assign_ipv6_address_on_creation" {
    value = old.assign_ipv6_address_on_creation
    when = (
      written(old.intra_subnets)
      && !(is_literal(old.assign_ipv6_address_on_creation) && !old.assign_ipv6_address_on_creation)
    )
  }

  pin "outpost_subnet_assign_ipv6_address_on_creation" {
    value = old.assign_ipv6_address_on_creation
    when = (
      written(old.outpost_subnets)
      && !(is_literal(old.assign_ipv6_address_on_creation) && !old.assign_ipv6_address_on_creation)
    )
  }

  remove {
    arguments = "assign_ipv6_address_on_creation"
    reason    = "each kind of subnet has its own setting"
  }
}

rule "ipv6-dns" {
  effect = "changes_access"
  why    = <<-EOT
    With IPv6, subnets now get DNS64 and AAAA records by default. DNS64 sends clients to IPv4 hosts through a
    NAT gateway.
  EOT

  pin "public_subnet_enable_dns64" {
    value = false
    when = (
      written(old.public_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }

  pin "public_subnet_enable_resource_name_dns_aaaa_record_on_launch" {
    value = false
    when = (
      written(old.public_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }

  pin "private_subnet_enable_dns64" {
    value = false
    when = (
      written(old.private_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }

  pin "private_subnet_enable_resource_name_dns_aaaa_record_on_launch" {
    value = false
    when = (
      written(old.private_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }

  pin "database_subnet_enable_dns64" {
    value = false
    when = (
      written(old.database_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }

  pin "database_subnet_enable_resource_name_dns_aaaa_record_on_launch" {
    value = false
    when = (
      written(old.database_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }

  pin "elasticache_subnet_enable_dns64" {
    value = false
    when = (
      written(old.elasticache_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }

  pin "elasticache_subnet_enable_resource_name_dns_aaaa_record_on_launch" {
    value = false
    when = (
      written(old.elasticache_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }

  pin "redshift_subnet_enable_dns64" {
    value = false
    when = (
      written(old.redshift_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }

  pin "redshift_subnet_enable_resource_name_dns_aaaa_record_on_launch" {
    value = false
    when = (
      written(old.redshift_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }

  pin "intra_subnet_enable_dns64" {
    value = false
    when = (
      written(old.intra_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }

  pin "intra_subnet_enable_resource_name_dns_aaaa_record_on_launch" {
    value = false
    when = (
      written(old.intra_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }

  pin "outpost_subnet_enable_dns64" {
    value = false
    when = (
      written(old.outpost_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }

  pin "outpost_subnet_enable_resource_name_dns_aaaa_record_on_launch" {
    value = false
    when = (
      written(old.outpost_subnets)
      && written(old.enable_ipv6)
      && (!is_literal(old.enable_ipv6) || old.enable_ipv6)
    )
  }
}

rule "private-route-tables" {
  effect = "changes_access"
  why    = "The private route tables now exist only if there are private subnets, although other subnets use them too."

  advise {
    unset       = "private_subnets"
    stays_valid = true
    remedy      = <<-EOT
      `aws_route_table.private` and its routes would be destroyed. Add private subnets, or give the other
      subnets route tables of their own, as with `create_database_subnet_route_table`.
    EOT

    when = written(old.database_subnets) || written(old.elasticache_subnets) || written(old.redshift_subnets)
  }

  advise {
    set         = "private_subnets"
    stays_valid = true
    remedy      = <<-EOT
      Where the list is empty, `aws_route_table.private` and its routes would be destroyed. Add private subnets, or
      give the other subnets route tables of their own, as with `create_database_subnet_route_table`.
    EOT

    when = (
      shows(old.private_subnets, [])
      && (written(old.database_subnets) || written(old.elasticache_subnets) || written(old.redshift_subnets))
    )
  }
}

rule "same-defaults" {
  why     = <<-EOT
    AWS refuses the old default of `cidr`, so no VPC has it. The provider's default for a flow log's format is
    the one that the module used to set.
  EOT
  differs = ["var.cidr", "var.flow_log_file_format"]
}

rule "outpost-addresses" {
  effect = "none"
  why    = "The provider refuses the default of `map_customer_owned_ip_on_launch`, unless there is a pool of addresses."

  pin "map_customer_owned_ip_on_launch" {
    value = null
    when  = written(old.outpost_subnets)
  }
}

rule "default-resource-names" {
  why     = "The `Name` tag of the default security group, network ACL and route table now ends in `-default`."
  differs = "aws_default_{security_group.this,network_acl.this,route_table.default}.*.Name"
}

rule "spare-prefixes" {
  effect = "disrupts"
  why    = "There is now a subnet for each IPv6 prefix. One that has no IPv4 range makes the plan fail."

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Shorten each list of IPv6 prefixes to the length of its list of subnets."

    when = (
      (is_literal(length(old.public_subnet_ipv6_prefixes) > length(old.public_subnets))
      && length(old.public_subnet_ipv6_prefixes) > length(old.public_subnets))
      || (is_literal(length(old.private_subnet_ipv6_prefixes) > length(old.private_subnets))
      && length(old.private_subnet_ipv6_prefixes) > length(old.private_subnets))
      || (is_literal(length(old.database_subnet_ipv6_prefixes) > length(old.database_subnets))
      && length(old.database_subnet_ipv6_prefixes) > length(old.database_subnets))
      || (is_literal(length(old.elasticache_subnet_ipv6_prefixes) > length(old.elasticache_subnets))
      && length(old.elasticache_subnet_ipv6_prefixes) > length(old.elasticache_subnets))
      || (is_literal(length(old.redshift_subnet_ipv6_prefixes) > length(old.redshift_subnets))
      && length(old.redshift_subnet_ipv6_prefixes) > length(old.redshift_subnets))
      || (is_literal(length(old.intra_subnet_ipv6_prefixes) > length(old.intra_subnets))
      && length(old.intra_subnet_ipv6_prefixes) > length(old.intra_subnets))
      || (is_literal(length(old.outpost_subnet_ipv6_prefixes) > length(old.outpost_subnets))
      && length(old.outpost_subnet_ipv6_prefixes) > length(old.outpost_subnets))
    )
  }
}
