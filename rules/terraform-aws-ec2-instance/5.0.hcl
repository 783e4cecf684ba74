module = "terraform-aws-modules/ec2-instance/aws"
name   = "terraform-aws-ec2-instance"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ec2-instance/blob/master/CHANGELOG.md"

rule "unset-defaults" {
  why = "Some defaults are now left to the provider, or written out. They come to the same."
  differs = [
    "var.launch_template",
    "var.metadata_options",
    "var.monitoring",
    "var.source_dest_check",
    "var.user_data_replace_on_change",
  ]
}

rule "metadata-tokens" {
  why    = "IMDSv2 is now required by default, which cuts off old SDKs and scripts on the running instance."
  since  = "5.8.0"
  inside = "metadata_options"
  effect = "disrupts"

  pin "http_tokens" {
    value = "optional"
  }
}

rule "metadata-default" {
  why    = "IMDSv2 is now required by default, which cuts off old SDKs and scripts on the running instance."
  since  = "5.8.0"
  effect = "disrupts"

  pin "metadata_options" {
    value = { http_tokens = "optional" }
  }
}
