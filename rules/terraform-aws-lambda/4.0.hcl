module = "terraform-aws-modules/lambda/aws//{,modules/deploy,modules/docker-build}"
name   = "terraform-aws-lambda"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/master/CHANGELOG.md"
