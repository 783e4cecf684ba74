module = "terraform-aws-modules/acm/aws"
name   = "terraform-aws-acm"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-acm/blob/master/CHANGELOG.md"

rule "validation-method" {
  effect = "disrupts"
  why    = <<-EOT
    `validation_method` no longer defaults to `DNS`, so the validation records would be destroyed. Null has
    taken the place of `NONE`.
  EOT

  pin "validation_method" { value = "DNS" }

  remove {
    arguments = "validation_method"
    values    = "NONE"
    reason    = "leaving it out now means no validation"
  }
}
