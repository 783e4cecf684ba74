module = "terraform-aws-modules/lambda/aws//modules/docker-build"
name   = "terraform-aws-lambda"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/master/CHANGELOG.md"

rule "docker-provider" {
  since  = "3.2.1"
  effect = "none"
  why    = "The submodule no longer configures the docker provider."

  advise {
    declared    = true
    stays_valid = true
    outcome     = "manual"
    remedy      = <<-EOT
      Add a `provider "docker"` block with a `registry_auth` for ECR, from the data source
      `aws_ecr_authorization_token`.
    EOT
  }
}
