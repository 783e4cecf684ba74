module = "terraform-aws-modules/s3-bucket/aws//{,modules/notification,modules/object}"
name   = "terraform-aws-s3-bucket"
since  = "2.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-s3-bucket/blob/master/CHANGELOG.md"

rule "outputs" {
  why = "The outputs have lost the prefix `this_`."

  redirect "this_s3_bucket_arn" { to = new.s3_bucket_arn }
  redirect "this_s3_bucket_bucket_domain_name" { to = new.s3_bucket_bucket_domain_name }
  redirect "this_s3_bucket_bucket_regional_domain_name" { to = new.s3_bucket_bucket_regional_domain_name }
  redirect "this_s3_bucket_hosted_zone_id" { to = new.s3_bucket_hosted_zone_id }
  redirect "this_s3_bucket_id" { to = new.s3_bucket_id }
  redirect "this_s3_bucket_notification_id" { to = new.s3_bucket_notification_id }
  redirect "this_s3_bucket_object_etag" { to = new.s3_bucket_object_etag }
  redirect "this_s3_bucket_object_id" { to = new.s3_bucket_object_id }
  redirect "this_s3_bucket_object_version_id" { to = new.s3_bucket_object_version_id }
  redirect "this_s3_bucket_region" { to = new.s3_bucket_region }
  redirect "this_s3_bucket_website_domain" { to = new.s3_bucket_website_domain }
  redirect "this_s3_bucket_website_endpoint" { to = new.s3_bucket_website_endpoint }
}
