module = "terraform-aws-modules/rds-aurora/aws"
name   = "terraform-aws-rds-aurora"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds-aurora/blob/master/CHANGELOG.md"

rule "own-password" {
  since  = "3.4.0"
  effect = "changes_access"
  why    = <<-EOT
    `password` now counts only if `create_random_password` is false. Otherwise the cluster would get a new
    password.
  EOT

  pin "create_random_password" {
    value = shows(old.password, "") ? old.password == "" : false
    when  = written(old.password)
  }
}
