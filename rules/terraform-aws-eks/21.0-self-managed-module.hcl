module = "terraform-aws-modules/eks/aws//modules/self-managed-node-group"
name   = "terraform-aws-eks"
since  = "21.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-21.0.md"

rule "self-managed-module-ami" {
  why    = "The default AMI is now Amazon Linux 2023."
  effect = "disrupts"

  pin "ami_type" {
    value = "AL2_x86_64"
  }

  differs = ["var.cluster_service_cidr"]
}

rule "self-managed-module-settings" {
  why = "The module lost the settings that EKS does not support, and `delete_timeout` is now `timeouts.delete`."

  rewrite {
    takes = "delete_timeout"

    write {
      timeouts {
        delete = old.delete_timeout
      }
    }
  }

  remove {
    arguments = ["min_elb_capacity", "wait_for_elb_capacity", "wait_for_capacity_timeout"]
    reason    = "it only set how long Terraform waits"
  }

  remove {
    arguments  = ["hibernation_options", "warm_pool"]
    only_empty = true
    otherwise  = "The module no longer supports this, and would take it away. To keep it, call `//modules/self-managed-node-group` at `~> 20.0` from a root module on aws 5, or declare the group yourself."
  }

  remove {
    arguments  = "target_group_arns"
    only_empty = true
    otherwise  = "Attach each target group with an `aws_autoscaling_traffic_source_attachment`, and delete this."
  }

  gone {
    paths  = ["default_cooldown", "force_delete_warm_pool", "service_linked_role_arn"]
    remedy = "Delete it. An existing group keeps its cooldown and its role, and a new one gets the defaults of AWS."
  }
}

rule "self-managed-module-mixed-instances" {
  why    = "The `override` of a mixed instances policy is now inside `launch_template`, which is required."
  inside = "mixed_instances_policy"

  rewrite {
    takes = "override"

    write {
      launch_template {
        override = old.override
      }
    }
  }

  fill "launch_template" {
    value = {}
  }
}
