module = "terraform-aws-modules/security-group/aws"
name   = "terraform-aws-security-group"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-security-group/blob/master/CHANGELOG.md"

rule "named-rules-3" {
  why     = "The module knows more rules by name. Those that it knew keep their ports."
  differs = ["var.rules", "var.auto_groups"]
}
