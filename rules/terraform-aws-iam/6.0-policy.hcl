module = "terraform-aws-modules/iam/aws//modules/iam-{policy,read-only-policy}"
name   = "terraform-aws-iam"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"

rule "policy-description" {
  why    = "A policy no longer has a description by default. Another description replaces it."
  effect = "replaces"

  pin "description" {
    value = "IAM Policy"
  }

  differs = ["var.path"]
}

rule "policy-outputs" {
  why = "The outputs that repeated an input are gone."

  redirect "description" { to_input = "description" }
  redirect "path" { to_input = "path" }
}
