module = "terraform-aws-modules/ec2-instance/aws"
name   = "terraform-aws-ec2-instance"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ec2-instance/blob/master/docs/UPGRADE-3.0.md"

rule "one-instance" {
  why = "A call now makes one instance."
  differs = [
    "var.disable_api_termination",
    "var.ebs_optimized",
    "var.get_password_data",
    "var.iam_instance_profile",
    "var.instance_initiated_shutdown_behavior",
    "var.key_name",
    "var.placement_group",
    "var.subnet_id",
    "var.tenancy",
  ]

  remove {
    arguments = "instance_count"
    values    = [1]
    reason    = "that is now always so"
    otherwise = <<-EOT
      Every instance but the first would be destroyed. Give the call a `count` or `for_each`, and move each
      `aws_instance.this[N]` to `aws_instance.this[0]` of its own call.
    EOT
  }

  rewrite {
    takes     = "subnet_ids"
    only_if   = !written(old.instance_count)
    otherwise = "Give each instance its own `subnet_id`."

    write {
      subnet_id = old.subnet_ids[0]
    }
  }

  rewrite {
    takes     = "private_ips"
    only_if   = !written(old.instance_count)
    otherwise = "Give each instance its own `private_ip`."

    write {
      private_ip = old.private_ips[0]
    }
  }
}

rule "single-outputs" {
  effect = "none"
  why    = "The outputs were lists, and are now the values of the one instance."

  redirect "arn" {
    to          = [new.arn]
    stays_valid = true
  }

  redirect "id" {
    to          = [new.id]
    stays_valid = true
  }

  redirect "instance_state" {
    to          = [new.instance_state]
    stays_valid = true
  }

  redirect "ipv6_addresses" {
    to          = [new.ipv6_addresses]
    stays_valid = true
  }

  redirect "password_data" {
    to          = [new.password_data]
    stays_valid = true
  }

  redirect "primary_network_interface_id" {
    to          = [new.primary_network_interface_id]
    stays_valid = true
  }

  redirect "private_dns" {
    to          = [new.private_dns]
    stays_valid = true
  }

  redirect "private_ip" {
    to          = [new.private_ip]
    stays_valid = true
  }

  redirect "public_dns" {
    to          = [new.public_dns]
    stays_valid = true
  }

  redirect "public_ip" {
    to          = [new.public_ip]
    stays_valid = true
  }
}

rule "cpu-credits" {
  why    = "`cpu_credits` is no longer `standard` by default. A new T3 instance would pay for its bursts."
  effect = "disrupts"

  pin "cpu_credits" {
    value = "standard"
    when  = !is_literal(old.instance_type) || contains(["t2", "t3", "t3a"], split(".", old.instance_type)[0])
  }
}
