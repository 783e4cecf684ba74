module = "terraform-aws-modules/ec2-instance/aws"
name   = "terraform-aws-ec2-instance"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ec2-instance/blob/master/CHANGELOG.md"

rule "default-image" {
  why     = <<-EOT
    Without an `ami`, the module now takes the newest Amazon Linux, and no longer the image of the launch template.
  EOT
  since   = "4.2.0"
  effect  = "replaces"
  differs = ["var.ami", "var.capacity_reservation_specification"]

  advise {
    unset       = "ami"
    when        = coalesce(old.create, true)
    stays_valid = true
    remedy      = "Set `ami` to the image that the instance runs."
  }
}
