module = "terraform-aws-modules/acm/aws"
name   = "terraform-aws-acm"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-acm/blob/master/CHANGELOG.md"
