module = "terraform-aws-modules/autoscaling/aws"
name   = "terraform-aws-autoscaling"
since  = "8.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-autoscaling/blob/master/docs/UPGRADE-8.0.md"

rule "traffic-source" {
  why = "The one traffic source is now an entry of `traffic_source_attachments`."

  moved {
    from = "aws_autoscaling_traffic_source_attachment.this[0]"
    to   = "aws_autoscaling_traffic_source_attachment.this[\"main\"]"
    when = old.create_traffic_source_attachment
  }

  rewrite {
    takes     = ["create_traffic_source_attachment", "traffic_source_identifier", "traffic_source_type"]
    only_if   = !written(old.create_traffic_source_attachment) || is_literal(old.create_traffic_source_attachment)
    otherwise = "Give `traffic_source_attachments` the entry `main` where it was true, and `{}` elsewhere."

    write {
      traffic_source_attachments {
        _when = old.create_traffic_source_attachment

        main {
          _copy = ["traffic_source_identifier", "traffic_source_type"]
        }
      }
    }
  }
}

rule "load-balancers" {
  why = <<-EOT
    Target groups and load balancers are now attached as traffic sources. The group keeps those that it has.
  EOT

  remove {
    arguments  = ["load_balancers", "target_group_arns"]
    only_empty = true
  }

  regroup "target_group_arns" {
    to        = "traffic_source_attachments"
    adds      = true
    value     = { traffic_source_identifier = item }
    otherwise = "Add each as the `traffic_source_identifier` of an entry in `traffic_source_attachments`."
  }

  regroup "load_balancers" {
    to        = "traffic_source_attachments"
    adds      = true
    key       = "elb-${key}"
    value     = { traffic_source_identifier = item, traffic_source_type = "elb" }
    otherwise = "Add each to `traffic_source_attachments`, with `traffic_source_type = \"elb\"`."
  }
}
