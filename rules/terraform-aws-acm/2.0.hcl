module = "terraform-aws-modules/acm/aws"
name   = "terraform-aws-acm"
since  = "2.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-acm/blob/master/CHANGELOG.md"

rule "spare-record" {
  since  = "2.13.0"
  effect = "disrupts"
  why    = <<-EOT
    The module used to keep one validation record twice. Destroying the second copy deletes the record, which
    ACM needs to renew the certificate.
  EOT

  advise {
    declared    = true
    when        = coalesce(old.validation_method, "DNS") == "DNS" && coalesce(old.validate_certificate, true)
    introduced  = "2.5.0"
    stays_valid = true
    remedy      = <<-EOT
      The last `aws_route53_record.validation` is destroyed. Apply a second time, which makes the record
      again.
    EOT
  }
}
