module = "terraform-aws-modules/lambda/aws"
name   = "terraform-aws-lambda"
since  = "2.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/master/CHANGELOG.md"

rule "policy-attachments" {
  since = "2.17.0"
  why   = <<-EOT
    Policies are attached by another resource type. Destroying the old one would detach them, so it leaves the
    state, and the new one takes over.
  EOT

  removed {
    from = "aws_iam_policy_attachment.logs"
    when = (
      coalesce(old.create, true) && coalesce(old.create_function, true) && coalesce(old.create_role, true)
      && !coalesce(old.create_layer, false) && coalesce(old.attach_cloudwatch_logs_policy, true)
    )
  }

  removed {
    from = "aws_iam_policy_attachment.dead_letter"
    when = (
      coalesce(old.create, true) && coalesce(old.create_function, true) && coalesce(old.create_role, true)
      && !coalesce(old.create_layer, false) && old.attach_dead_letter_policy
    )
  }

  removed {
    from = "aws_iam_policy_attachment.vpc"
    when = (
      coalesce(old.create, true) && coalesce(old.create_function, true) && coalesce(old.create_role, true)
      && !coalesce(old.create_layer, false) && old.attach_network_policy
    )
  }

  removed {
    from = "aws_iam_policy_attachment.tracing"
    when = (
      coalesce(old.create, true) && coalesce(old.create_function, true) && coalesce(old.create_role, true)
      && !coalesce(old.create_layer, false) && old.attach_tracing_policy
    )
  }

  removed {
    from = "aws_iam_policy_attachment.async"
    when = (
      coalesce(old.create, true) && coalesce(old.create_function, true) && coalesce(old.create_role, true)
      && !coalesce(old.create_layer, false) && old.attach_async_event_policy
    )
  }

  removed {
    from = "aws_iam_policy_attachment.additional_json"
    when = (
      coalesce(old.create, true) && coalesce(old.create_function, true) && coalesce(old.create_role, true)
      && !coalesce(old.create_layer, false) && old.attach_policy_json
    )
  }

  removed {
    from = "aws_iam_policy_attachment.additional_jsons"
    when = (
      coalesce(old.create, true) && coalesce(old.create_function, true) && coalesce(old.create_role, true)
      && !coalesce(old.create_layer, false) && old.attach_policy_jsons
    )
  }

  removed {
    from = "aws_iam_policy_attachment.additional_inline"
    when = (
      coalesce(old.create, true) && coalesce(old.create_function, true) && coalesce(old.create_role, true)
      && !coalesce(old.create_layer, false) && old.attach_policy_statements
    )
  }
}
