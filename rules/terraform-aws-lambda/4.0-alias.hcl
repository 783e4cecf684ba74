module = "terraform-aws-modules/lambda/aws//modules/alias"
name   = "terraform-aws-lambda"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/master/CHANGELOG.md"

rule "refresh-alias" {
  since  = "4.7.1"
  effect = "disrupts"
  why    = <<-EOT
    `refresh_alias` used to work the wrong way round. If it is true, which is the default, the alias now follows
    `function_version`.
  EOT

  advise {
    declared    = true
    when        = !coalesce(old.use_existing_alias, false)
    stays_valid = true
    remedy      = <<-EOT
      Check in the plan which version the alias points to. If CodeDeploy moves it, set `refresh_alias =
      false`, and move `aws_lambda_alias.with_refresh` to `no_refresh`.
    EOT
  }
}
