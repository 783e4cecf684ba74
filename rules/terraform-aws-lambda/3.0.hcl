module = "terraform-aws-modules/lambda/aws"
name   = "terraform-aws-lambda"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/master/CHANGELOG.md"

rule "package-object" {
  why = <<-EOT
    A package in S3 is now an `aws_s3_object`. Destroying the old resource would delete it, so that leaves the
    state, and the package is uploaded again.
  EOT

  removed {
    from = "aws_s3_bucket_object.lambda_package"
    when = old.store_on_s3 && coalesce(old.create_package, true)
  }
}
