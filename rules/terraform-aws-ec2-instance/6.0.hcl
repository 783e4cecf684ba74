module = "terraform-aws-modules/ec2-instance/aws"
name   = "terraform-aws-ec2-instance"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ec2-instance/blob/master/docs/UPGRADE-6.0.md"

steps = <<-EOT
  The module now reads its `ami_ssm_parameter` even if you give an `ami`, so a plan needs `ssm:GetParameter`.
EOT

rule "empty-values" {
  why    = "A setting is now left out with null, and no longer with an empty value."
  effect = "disrupts"

  remove {
    arguments = [
      "capacity_reservation_specification",
      "cpu_options",
      "ebs_block_device",
      "ephemeral_block_device",
      "launch_template",
      "maintenance_options",
      "network_interface",
      "private_dns_name_options",
      "root_block_device",
      "timeouts",
    ]
    only_empty = true
  }

  rewrite {
    takes = "launch_template"

    write {
      launch_template = (
        shows(old.launch_template, []) ? (length(old.launch_template) > 0 ? old.launch_template : null) :
        old.launch_template
      )
    }
  }

  advise {
    set         = "metadata_options"
    when        = shows(old.metadata_options, [])
    stays_valid = true
    remedy      = "Give null in place of the empty value."
  }

  advise {
    set         = "network_interface"
    when        = shows(old.network_interface, [])
    stays_valid = true
    remedy      = "Give null in place of the empty value."
  }
}

rule "security-group" {
  why    = "The module now creates a security group that allows all outbound traffic, and attaches it."
  effect = "changes_access"

  pin "create_security_group" {
    value = false
  }

  pin "vpc_security_group_ids" {
    value = null
    when  = !written(old.network_interface)
  }
}

rule "image-parameter" {
  why    = "The default image is now Amazon Linux 2023, which would replace the instance."
  effect = "replaces"

  pin "ami_ssm_parameter" {
    value = "/aws/service/ami-amazon-linux-latest/amzn2-ami-hvm-x86_64-gp2"
    when  = !written(old.ami) || !is_literal(old.ami == null) || shows(old.ami, "")
  }
}

rule "cpu-options" {
  why = "The cores and threads are now among the `cpu_options`."

  rewrite {
    takes = ["cpu_core_count", "cpu_threads_per_core"]

    write {
      cpu_options {
        core_count       = old.cpu_core_count
        threads_per_core = old.cpu_threads_per_core
      }
    }
  }
}

rule "name-tag" {
  why    = "`name` now overrules a `Name` among the tags."
  inside = ["tags", "instance_tags", "volume_tags"]
  effect = "changes_in_place"

  advise {
    set         = "Name"
    stays_valid = true
    remedy      = <<-EOT
      The tag `Name` gets the value of `name`. To keep it, give `name` that value, and `iam_role_name` the old one.
    EOT
  }
}

rule "spot-id" {
  why     = "For a Spot instance, the output `id` is now that of the instance, and no longer that of the request."
  effect  = "none"
  differs = "output.id"

  advise {
    set         = "create_spot_instance"
    when        = old.create_spot_instance
    stays_valid = true
    remedy      = "Check what reads `id`."
  }
}

rule "volume-keys" {
  why       = <<-EOT
    A volume's `volume_size` and `volume_type` are now `size` and `type`. The old keys are ignored, with no error.
  EOT
  inside    = ["root_block_device.*", "ebs_block_device.*"]
  otherwise = "Where it comes from, rename `volume_size` to `size` and `volume_type` to `type`."

  rename "volume_size" {
    to = "size"
  }

  rename "volume_type" {
    to = "type"
  }
}

rule "volume-defaults" {
  why    = "A further volume is now a resource of its own, of the type `gp3` by default, with a name of its own."
  inside = "ebs_block_device.*"
  effect = "disrupts"

  advise {
    set         = "device_name"
    when        = contains(["/dev/sda1", "/dev/xvda"], old.device_name) && is_literal(old.device_name)
    stays_valid = true
    remedy      = "This may be the root volume. If so, move its settings to `root_block_device`, and delete its imports."
  }

  remove {
    arguments = "delete_on_termination"
    values    = [true]
    reason    = "the volume is destroyed along with the call"
    otherwise = <<-EOT
      Destroying the call now deletes the volume too. Set `final_snapshot = true` in its place, or manage the volume
      outside the module.
    EOT
  }

  pin "type" {
    value = "gp2"
  }

  pin "tags" {
    value = { Name = call.name }
    when = (
      (!is_literal(call.name == null) || call.name != null) &&
      !(is_literal(call.enable_volume_tags) && !call.enable_volume_tags)
    )
  }
}

rule "volume-imports" {
  why    = <<-EOT
    The further volumes were part of the instance, and are now resources of their own. The instance's state has
    their ids.
  EOT
  inside = "ebs_block_device.*"

  # The instance now only reads them back.
  differs = "aws_{instance,spot_instance_request}.*.ebs_block_device"

  import {
    to        = "aws_ebs_volume.this[\"${old.device_name}\"]"
    id        = one([for device in self.ebs_block_device : device.volume_id if device.device_name == old.device_name])
    otherwise = <<-EOT
      The module would create a second volume, and fail to attach it. Import the one that exists into
      `aws_ebs_volume.this` and `aws_volume_attachment.this`, under its device name.
    EOT
  }

  import {
    to        = "aws_volume_attachment.this[\"${old.device_name}\"]"
    id        = "${old.device_name}:${one([for device in self.ebs_block_device : device.volume_id if device.device_name == old.device_name])}:${self.id}"
    otherwise = <<-EOT
      The module would create a second volume, and fail to attach it. Import the one that exists into
      `aws_ebs_volume.this` and `aws_volume_attachment.this`, under its device name.
    EOT
  }
}

rule "devices" {
  why = "The root volume is now one object, and the other devices are maps."

  rewrite {
    takes = "root_block_device"
    when  = is_list(old.root_block_device)

    write {
      root_block_device = one(old.root_block_device)
    }
  }

  regroup "ebs_block_device" {
    to        = "ebs_volumes"
    key       = old.device_name
    otherwise = <<-EOT
      Write it as the map `ebs_volumes`, by device name. The module would create a second volume, and fail to attach
      it. Import the one that exists into `aws_ebs_volume.this` and `aws_volume_attachment.this`, under its device
      name.
    EOT
  }

  regroup "ephemeral_block_device" {}

  regroup "network_interface" {}
}

rule "more-tags" {
  why     = <<-EOT
    The volumes now get the call's `tags` too, and a Spot instance gets those of its request. No tag is taken away.
  EOT
  differs = ["aws_{instance,spot_instance_request}.*.volume_tags", "aws_ec2_tag.spot_instance"]
}
