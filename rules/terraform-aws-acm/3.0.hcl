module = "terraform-aws-modules/acm/aws"
name   = "terraform-aws-acm"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-acm/blob/master/CHANGELOG.md"

rule "outputs" {
  why = "The outputs have lost the prefix `this_`."

  redirect "this_acm_certificate_arn" { to = new.acm_certificate_arn }
  redirect "this_acm_certificate_domain_validation_options" { to = new.acm_certificate_domain_validation_options }
  redirect "this_acm_certificate_validation_emails" { to = new.acm_certificate_validation_emails }
}
