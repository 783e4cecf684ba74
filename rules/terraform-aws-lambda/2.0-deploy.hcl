module = "terraform-aws-modules/lambda/aws//modules/deploy"
name   = "terraform-aws-lambda"
since  = "2.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/master/CHANGELOG.md"

rule "run-deployment" {
  since  = "2.27.0"
  effect = "disrupts"
  why    = "A deployment now runs only with `run_deployment`."

  pin "run_deployment" {
    value = true
    when  = written(old.create_deployment) && (!is_literal(old.create_deployment) || old.create_deployment)
  }
}
