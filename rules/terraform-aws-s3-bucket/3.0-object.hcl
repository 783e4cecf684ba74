module = "terraform-aws-modules/s3-bucket/aws//modules/object"
name   = "terraform-aws-s3-bucket"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-s3-bucket/blob/master/docs/UPGRADE-3.0.md"

rule "object" {
  why = "The object is now an `aws_s3_object`, and the outputs are named for it."

  removed { from = "aws_s3_bucket_object.this" }

  # Where it is not imported, it is uploaded again.
  import {
    to   = "aws_s3_object.this[0]"
    id   = "${old.bucket}/${old.key}"
    when = !written(old.count) && !written(old.for_each) && coalesce(old.create, true)
  }

  redirect "s3_bucket_object_etag" { to = new.s3_object_etag }
  redirect "s3_bucket_object_id" { to = new.s3_object_id }
  redirect "s3_bucket_object_version_id" { to = new.s3_object_version_id }
}
