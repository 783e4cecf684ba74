module = "terraform-aws-modules/eks/aws"
name   = "terraform-aws-eks"
since  = "13.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/CHANGELOG.md"
