module = "terraform-aws-modules/alb/aws//modules/lb_trust_store"
name   = "terraform-aws-alb"
since  = "10.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-alb/blob/master/docs/UPGRADE-10.0.md"
