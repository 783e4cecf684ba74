module = "terraform-aws-modules/lambda/aws//{,modules/alias,modules/deploy,modules/docker-build}"
name   = "terraform-aws-lambda"
since  = "8.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/master/CHANGELOG.md"

rule "policy-path" {
  why = "`policy_path` is gone."

  remove {
    arguments = "policy_path"
    reason    = "an inline policy has no path"
  }
}
