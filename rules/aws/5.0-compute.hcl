# Checked with builds of 4.67.0 and 5.100.0.
provider = "hashicorp/aws"
since    = "5.0.0"

rule "subnet-ids" {
  data = "aws_subnet_ids"
  why  = "`aws_subnets` takes the place of `aws_subnet_ids`. It finds the VPC through a filter, and gives an empty list where the old one failed."

  become "aws_subnets" {
    lacks     = "id"
    otherwise = "Use `aws_subnets` with a `vpc-id` filter, and put `toset` around its `ids`. Its `id` is the region, so read the VPC's id from where `vpc_id` came."

    rewrite {
      takes = "vpc_id"
      adds  = true

      write {
        filter {
          name   = "vpc-id"
          values = [old.vpc_id, null] # The null is dropped, and spares a guard against null.
        }
      }
    }

    redirect "ids" {
      to = toset(new.ids)
    }
  }

  keeps {
    equal = toset(concat([{ name = "vpc-id", values = [old.vpc_id] }], old.filter)) == toset(new.filter)
  }
}

rule "classic-link" {
  resource = ["aws_{vpc,default_vpc}", "aws_vpc_peering_{connection,connection_accepter,connection_options}", "aws_launch_configuration"]
  why      = "ClassicLink ended with EC2-Classic, and its settings went with it."

  remove {
    arguments = "enable_{classiclink,classiclink_dns_support}"
    was       = false
    reason    = "AWS has no ClassicLink any more"
  }

  remove {
    arguments = [
      "{accepter,requester}.allow_{classic_link_to_remote_vpc,vpc_to_remote_classic_link}",
      "vpc_classic_link_{id,security_groups}",
    ]
    reason = "AWS has no ClassicLink any more"
  }
}

rule "classic-security-groups" {
  resource = "aws_{db,elasticache,redshift}_security_group"
  why      = "Security groups outside a VPC ended with EC2-Classic."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Delete the block, and run `terraform state rm` on it. Put its rules in an `aws_security_group` of the database's VPC."
  }
}

rule "classic-group-names" {
  resource = ["aws_db_instance", "aws_elasticache_cluster"]
  why      = "`security_group_names` named groups of EC2-Classic, which has ended."

  remove {
    arguments = "security_group_names"
    only_if   = length(old.security_group_names) == 0
    was       = []
    reason    = "it named no group"
    otherwise = "Delete it, and name VPC groups in `vpc_security_group_ids` (RDS) or `security_group_ids` (ElastiCache)."
  }
}

rule "classic-redshift-groups" {
  resource = "aws_redshift_cluster"
  why      = "`cluster_security_groups` named groups of EC2-Classic, which has ended."

  remove {
    arguments = "cluster_security_groups"
    only_if   = length(old.cluster_security_groups) == 0
    was       = []
    reason    = "it named no group"
    otherwise = "Delete it, and name VPC groups in `vpc_security_group_ids`."
  }
}

rule "classic-lookups" {
  data = ["aws_db_instance", "aws_elasticache_cluster", "aws_launch_configuration", "aws_redshift_cluster"]
  why  = "The outputs about EC2-Classic are gone."

  gone {
    paths  = ["db_security_groups", "security_group_names", "cluster_security_groups", "vpc_classic_link_security_groups"]
    was    = []
    remedy = "In a VPC it was empty. Delete the reference, or read the output that lists the VPC's security groups."
  }

  gone {
    paths  = "vpc_classic_link_id"
    was    = ""
    remedy = "In a VPC it was empty. Delete the reference."
  }
}

rule "route-instance" {
  resource = "aws_route"
  why      = "A route now names an instance's network interface instead of the instance."

  rewrite {
    takes     = "instance_id"
    when      = written(old.instance_id)
    otherwise = "Set `network_interface_id` to the instance's `primary_network_interface_id`. The route stays as it is."

    write {
      # It is still an output. Naming it here keeps its readers valid.
      instance_id          = null
      network_interface_id = sibling(old.instance_id, "aws_instance.id", "primary_network_interface_id")
    }
  }
}

rule "route-table-instance" {
  resource = "aws_route_table"
  why      = "A route now names an instance's network interface instead of the instance."

  remove {
    arguments = "route.instance_id"
    values    = [""]
    reason    = "it was empty"
  }

  rewrite "route" {
    takes     = "instance_id"
    otherwise = "Set `network_interface_id` to the instance's `primary_network_interface_id`. The route stays as it is."

    write {
      network_interface_id = sibling(old.instance_id, "aws_instance.id", "primary_network_interface_id")
    }
  }
}

rule "client-vpn-status" {
  resource = "aws_ec2_client_vpn_{endpoint,network_association}"
  why      = "Client VPN resources no longer report a `status`."

  gone {
    paths  = "status"
    remedy = "Delete the reference. To wait for the resource, read its `id`."
  }
}

rule "client-vpn-security-groups" {
  resource = "aws_ec2_client_vpn_network_association"
  why      = "A Client VPN's security groups are now set on its endpoint."

  gone {
    paths  = "security_groups"
    remedy = "Move them to `security_group_ids` of the `aws_ec2_client_vpn_endpoint`, and set its `vpc_id`."
  }
}

rule "core-network-policy" {
  resource = "aws_networkmanager_core_network"
  why      = "A core network's policy is now a resource of its own."

  extract {
    takes = "policy_document"

    resource "aws_networkmanager_core_network_policy_attachment" {
      _import  = self.id
      _outputs = "policy_document"

      core_network_id = self.id
      _copy           = ["policy_document"]
    }
  }

  keeps {
    equal = old.policy_document == new.aws_networkmanager_core_network_policy_attachment.policy_document
  }
}

rule "waf-excluded-rules" {
  resource = "aws_wafv2_web_acl"
  why      = "An excluded rule was one that only counts. That is now written as an override of its action."
  steps    = "The plan updates each web ACL in place, from excluded rules to overrides. The same requests are counted and blocked."

  rewrite "rule.statement.{managed_rule_group,rule_group_reference}_statement" {
    takes = "excluded_rule"
    adds  = true

    write {
      rule_action_override {
        _each = old.excluded_rule
        name  = old.name

        action_to_use {
          count {}
        }
      }
    }
  }

  keeps "rule.statement.{managed_rule_group,rule_group_reference}_statement" {
    equal = (
      concat([for rule in old.excluded_rule : { name = rule.name, counts = 1 }], [for rule in old.rule_action_override : {
        name                                         = rule.name
        counts                                       = length(rule.action_to_use.count)
      }]) ==
      [for rule in new.rule_action_override : {
        name   = rule.name
        counts = length(rule.action_to_use.count)
      }]
    )
  }
}

rule "waf-redacted-fields" {
  resource = "aws_wafv2_web_acl_logging_configuration"
  why      = "The provider no longer offers three fields that WAF cannot redact."

  gone {
    paths  = "redacted_fields.{all_query_arguments,body,single_query_argument}"
    remedy = "Delete the `redacted_fields` block around it. To keep query arguments out of the log, redact `query_string`."
  }
}

rule "autoscaling-tags" {
  resource = "aws_autoscaling_group"
  why      = "The list `tags` gave way to one `tag` block for each entry."
  steps    = "If the plan takes tags off an Auto Scaling group, something else put them there, such as `AmazonECSManaged`. Add them to the code."

  rewrite {
    takes = "tags"
    adds  = true

    write {
      tag {
        _over               = old.tags
        key                 = item.key
        value               = item.value
        propagate_at_launch = item.propagate_at_launch
      }
    }
  }

  keeps {
    equal = toset(concat(old.tags, old.tag)) == toset(new.tag)
  }
}

rule "autoscaling-target-group" {
  resource = "aws_autoscaling_attachment"
  why      = "`alb_target_group_arn` is now `lb_target_group_arn`."
  effect   = "none"
  risk     = "The state has the ARN under the old name, so the plan creates the attachment again, which changes nothing in AWS. Do not apply a plan that replaces it: that takes the instances out of the target group for a moment."

  rename "alb_target_group_arn" {
    to = "lb_target_group_arn"
  }
}

rule "ecs-capacity-providers" {
  resource = "aws_ecs_cluster"
  why      = "A cluster's capacity providers and its default strategy are now a resource of their own."
  steps    = "In a new workspace, an ECS service that relies on the cluster's capacity providers needs `depends_on` for the `aws_ecs_cluster_capacity_providers`."

  extract {
    takes     = ["capacity_providers", "default_capacity_provider_strategy"]
    otherwise = "Move both settings to an `aws_ecs_cluster_capacity_providers`, and import that by the cluster's name."

    resource "aws_ecs_cluster_capacity_providers" {
      _import  = self.name
      _outputs = ["capacity_providers", "default_capacity_provider_strategy"]

      cluster_name = self.name
      _copy        = ["capacity_providers", "default_capacity_provider_strategy"]
    }
  }

  keeps {
    equal = [
      toset(old.capacity_providers) == toset(new.aws_ecs_cluster_capacity_providers.capacity_providers),
      (
        toset(old.default_capacity_provider_strategy) ==
        toset(new.aws_ecs_cluster_capacity_providers.default_capacity_provider_strategy)
      ),
    ]
  }
}

rule "event-target-task-tags" {
  resource = "aws_cloudwatch_event_target"
  why      = "Tasks that an event starts used to get their definition's tags by default, and now get none."
  effect   = "changes_in_place"

  pin "ecs_target.propagate_tags" {
    value      = "TASK_DEFINITION"
    introduced = "3.50.0"
  }
}

rule "lightsail-ipv6" {
  resource = "aws_lightsail_instance"
  why      = "`ipv6_address` was the first of `ipv6_addresses`."

  redirect "ipv6_address" {
    to = try(new.ipv6_addresses[0], null)
  }
}
