module = "terraform-aws-modules/iam/aws//modules/iam-policy"
name   = "terraform-aws-iam"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"

rule "create-policy" {
  why = "`create_policy` is now `create`."

  rename "create_policy" { to = "create" }
}
