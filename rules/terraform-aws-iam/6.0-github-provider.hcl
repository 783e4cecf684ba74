module   = "terraform-aws-modules/iam/aws//modules/iam-github-oidc-provider"
name     = "terraform-aws-iam"
since    = "6.0.0"
guide    = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"
moves_to = "modules/iam-oidc-provider"

rule "thumbprints" {
  effect = "changes_in_place"
  why    = "The provider gets only the thumbprints of its current certificates."
  risk   = "AWS ignores the thumbprints for GitHub and other public certificate authorities. With a private one, check the plan."

  remove {
    arguments = "additional_thumbprints"
    reason    = "the module no longer takes any"
  }
}
