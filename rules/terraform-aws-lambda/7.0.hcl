module = "terraform-aws-modules/lambda/aws"
name   = "terraform-aws-lambda"
since  = "7.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/master/CHANGELOG.md"

rule "statement-ids" {
  since  = "7.3.0"
  effect = "changes_in_place"
  why    = "A trigger's statement id is now a prefix."

  advise {
    set         = "allowed_triggers"
    stays_valid = true
    outcome     = "note"
    remedy      = "Each `aws_lambda_permission` is replaced. The new one is made first, so the trigger keeps working."
  }
}

rule "inline-policies" {
  since  = "7.20.0"
  effect = "disrupts"
  why    = <<-EOT
    The role's policies are now inline. The managed ones are destroyed, and the function may lack their
    permissions for a moment.
  EOT
  differs = [
    "aws_iam_{policy,role_policy_attachment}.{logs,dead_letter,vpc,tracing,async}",
    "aws_iam_{policy,role_policy_attachment}.additional_{json,jsons,inline}",
  ]

  advise {
    declared = true
    when = (
      coalesce(old.create, true)
      && coalesce(old.create_role, true)
      && !coalesce(old.create_layer, false)
      && coalesce(old.create_function, true)
    )
    stays_valid = true
    remedy      = <<-EOT
      Each `aws_iam_policy` and `aws_iam_role_policy_attachment` that the module made for its own policies is
      destroyed. Apply at a quiet time, and check that the policies fit in the 10,240 characters that a role
      may have inline.
    EOT
  }
}
