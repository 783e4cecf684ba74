module = "terraform-aws-modules/s3-bucket/aws//modules/notification"
name   = "terraform-aws-s3-bucket"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-s3-bucket/blob/master/docs/UPGRADE-3.0.md"
