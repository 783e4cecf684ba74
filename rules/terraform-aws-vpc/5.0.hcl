module = "terraform-aws-modules/vpc/aws"
name   = "terraform-aws-vpc"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-vpc/blob/master/CHANGELOG.md"

rule "flow-log-policy" {
  since  = "5.12.0"
  effect = "loses_data"
  why    = "The role that the module makes for flow logs may now write only to the log group that the module makes."

  advise {
    set = "create_flow_log_cloudwatch_iam_role"
    when = (
      old.enable_flow_log
      && old.create_flow_log_cloudwatch_iam_role
      && !coalesce(old.create_flow_log_cloudwatch_log_group, false)
    )
    stays_valid = true
    remedy      = <<-EOT
      For a log group of your own, make a role that may write to it, and pass it as
      `flow_log_cloudwatch_iam_role_arn`.
    EOT
  }
}
