module = "terraform-aws-modules/lambda/aws//{,modules/alias,modules/deploy,modules/docker-build}"
name   = "terraform-aws-lambda"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/master/CHANGELOG.md"
