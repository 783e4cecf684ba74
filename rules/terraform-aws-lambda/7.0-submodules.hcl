module = "terraform-aws-modules/lambda/aws//modules/{alias,deploy,docker-build}"
name   = "terraform-aws-lambda"
since  = "7.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/master/CHANGELOG.md"
