module = "terraform-aws-modules/vpc/aws//modules/vpc-endpoints"
name   = "terraform-aws-vpc"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-vpc/blob/master/docs/UPGRADE-4.0.md"
