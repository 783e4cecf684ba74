module = "terraform-aws-modules/vpc/aws//modules/vpc-endpoints"
name   = "terraform-aws-vpc"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-vpc/blob/master/CHANGELOG.md"
