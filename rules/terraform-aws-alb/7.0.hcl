module = "terraform-aws-modules/alb/aws"
name   = "terraform-aws-alb"
since  = "7.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-alb/blob/master/CHANGELOG.md"
