# An empty string no longer stands for "not set". Checked with builds of 3.74.1, 4.67.0 and 6.46.0.
# A literal is deleted. Any other value gets a guard, but only where the code shows that it can be empty.
provider = "hashicorp/aws"
since    = "4.0.0"

rule "empty-private-ip" {
  resource = ["aws_instance", "aws_spot_instance_request"]
  why      = "An empty string no longer stands for \"not set\"."

  remove {
    arguments = "private_ip"
    values    = [""]
    reason    = "it was empty"
  }

  rewrite {
    takes = "private_ip"

    write {
      private_ip = shows(old.private_ip, "") && old.private_ip == "" ? null : old.private_ip
    }
  }
}

rule "empty-mount-address" {
  resource = "aws_efs_mount_target"
  why      = "An empty string no longer stands for \"not set\"."

  remove {
    arguments = "ip_address"
    values    = [""]
    reason    = "it was empty"
  }

  rewrite {
    takes = "ip_address"

    write {
      ip_address = shows(old.ip_address, "") && old.ip_address == "" ? null : old.ip_address
    }
  }
}

rule "empty-volume-type" {
  resource = "aws_elasticsearch_domain"
  why      = "An empty string no longer stands for \"not set\"."

  remove {
    arguments = "ebs_options.volume_type"
    values    = [""]
    reason    = "it was empty"
  }

  rewrite "ebs_options" {
    takes = "volume_type"

    write {
      volume_type = shows(old.volume_type, "") && old.volume_type == "" ? null : old.volume_type
    }
  }
}

rule "empty-acl-range" {
  resource = "aws_{,default_}network_acl"
  why      = "An empty string no longer stands for \"not set\"."

  remove {
    arguments = "{egress,ingress}.{,ipv6_}cidr_block"
    values    = [""]
    reason    = "it was empty"
  }

  rewrite "{egress,ingress}" {
    takes = "cidr_block"

    write {
      cidr_block = shows(old.cidr_block, "") && old.cidr_block == "" ? null : old.cidr_block
    }
  }

  rewrite "{egress,ingress}" {
    takes = "ipv6_cidr_block"

    write {
      ipv6_cidr_block = shows(old.ipv6_cidr_block, "") && old.ipv6_cidr_block == "" ? null : old.ipv6_cidr_block
    }
  }
}

rule "empty-route-range" {
  resource = "aws_{,default_}route_table"
  why      = "An empty string no longer stands for \"not set\"."

  remove {
    arguments = "route.{,ipv6_}cidr_block"
    values    = [""]
    reason    = "it was empty"
  }

  rewrite "route" {
    takes = "cidr_block"

    write {
      cidr_block = shows(old.cidr_block, "") && old.cidr_block == "" ? null : old.cidr_block
    }
  }

  rewrite "route" {
    takes = "ipv6_cidr_block"

    write {
      ipv6_cidr_block = shows(old.ipv6_cidr_block, "") && old.ipv6_cidr_block == "" ? null : old.ipv6_cidr_block
    }
  }
}

rule "empty-destination" {
  resource = "aws_route"
  why      = "An empty string no longer stands for \"not set\"."

  remove {
    arguments = "destination_{,ipv6_}cidr_block"
    values    = [""]
    reason    = "it was empty"
  }

  rewrite {
    takes = "destination_cidr_block"

    write {
      destination_cidr_block = shows(old.destination_cidr_block, "") && old.destination_cidr_block == "" ? null : old.destination_cidr_block
    }
  }

  rewrite {
    takes = "destination_ipv6_cidr_block"

    write {
      destination_ipv6_cidr_block = shows(old.destination_ipv6_cidr_block, "") && old.destination_ipv6_cidr_block == "" ? null : old.destination_ipv6_cidr_block
    }
  }
}

rule "empty-vpc-range" {
  resource = ["aws_{,default_}vpc", "aws_vpc_ipv6_cidr_block_association"]
  why      = "An empty string no longer stands for \"not set\"."

  remove {
    arguments = "ipv6_cidr_block"
    values    = [""]
    reason    = "it was empty"
  }

  rewrite {
    takes = "ipv6_cidr_block"

    write {
      ipv6_cidr_block = shows(old.ipv6_cidr_block, "") && old.ipv6_cidr_block == "" ? null : old.ipv6_cidr_block
    }
  }
}
