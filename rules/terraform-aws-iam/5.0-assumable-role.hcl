module = "terraform-aws-modules/iam/aws//modules/iam-assumable-role"
name   = "terraform-aws-iam"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/CHANGELOG.md"

rule "session-tags" {
  since  = "5.23.0"
  why    = "By default, those who assume the role may now also set session tags, which policies may rely on."
  effect = "changes_access"

  pin "trusted_role_actions" {
    value = ["sts:AssumeRole"]
    when  = !written(old.custom_role_trust_policy)
  }
}
