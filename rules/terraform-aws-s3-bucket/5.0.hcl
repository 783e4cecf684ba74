module = "terraform-aws-modules/s3-bucket/aws//{,modules/account-public-access,modules/notification,modules/object,modules/table-bucket}"
name   = "terraform-aws-s3-bucket"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-s3-bucket/blob/master/CHANGELOG.md"

rule "region-output" {
  since   = "5.0.2"
  why     = "`s3_bucket_region` reads the attribute that has the bucket's region in aws 6."
  differs = "output.s3_bucket_region"
}

rule "keep-access-block" {
  since   = "5.6.0"
  why     = "The public access block now stays until the bucket is gone. That counts only when it is destroyed."
  differs = "aws_s3_bucket_public_access_block.this.skip_destroy"
}
