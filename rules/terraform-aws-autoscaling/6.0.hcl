module = "terraform-aws-modules/autoscaling/aws"
name   = "terraform-aws-autoscaling"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-autoscaling/blob/master/CHANGELOG.md"

rule "user-data" {
  why = "`user_data_base64` is now `user_data`, and still takes Base64."
  differs = [
    "var.capacity_reservation_specification",
    "var.cpu_options",
    "var.credit_specification",
    "var.elastic_gpu_specifications",
    "var.elastic_inference_accelerator",
    "var.enabled_metrics",
    "var.enclave_options",
    "var.hibernation_options",
    "var.instance_market_options",
    "var.instance_refresh",
    "var.instance_type",
    "var.license_specifications",
    "var.metadata_options",
    "var.placement",
    "var.security_groups",
    "var.suspended_processes",
    "var.termination_policies",
    "var.warm_pool",
  ]

  rename "user_data_base64" {
    to = "user_data"
  }
}

rule "monitoring" {
  why    = "Detailed monitoring is now on by default, and costs more."
  effect = "disrupts"

  pin "enable_monitoring" {
    value = false
    when  = !(is_literal(old.create_launch_template) && !old.create_launch_template)
  }
}

rule "availability-zones" {
  why   = "`availability_zone` is now `availability_zones`."
  since = "6.2.0"

  rename "availability_zone" {
    to = "availability_zones"
  }
}
