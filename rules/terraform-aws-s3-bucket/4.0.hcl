module = "terraform-aws-modules/s3-bucket/aws//{,modules/notification,modules/object}"
name   = "terraform-aws-s3-bucket"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-s3-bucket/blob/master/CHANGELOG.md"
