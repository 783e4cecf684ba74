module = "terraform-aws-modules/alb/aws"
name   = "terraform-aws-alb"
since  = "8.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-alb/blob/master/CHANGELOG.md"

rule "security-group" {
  why    = "The module now creates a security group, and attaches it."
  since  = "8.3.0"
  effect = "changes_access"

  pin "create_security_group" {
    value = false
    when  = !is_literal(old.load_balancer_type) || old.load_balancer_type == "application"
  }
}

rule "client-port" {
  why    = "By default, `X-Forwarded-For` now has the client's port after its address."
  since  = "8.6.0"
  effect = "disrupts"

  pin "enable_xff_client_port" {
    value = false
    when  = !is_literal(old.load_balancer_type) || old.load_balancer_type == "application"
  }
}
