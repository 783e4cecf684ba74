module = "terraform-aws-modules/lambda/aws//modules/{alias,deploy}"
name   = "terraform-aws-lambda"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/master/CHANGELOG.md"
