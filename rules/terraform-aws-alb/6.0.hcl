module = "terraform-aws-modules/alb/aws"
name   = "terraform-aws-alb"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-alb/blob/master/CHANGELOG.md"

rule "output-prefix" {
  why = "The outputs lost their `this_`."

  redirect "this_lb_arn" {
    to = new.lb_arn
  }

  redirect "this_lb_arn_suffix" {
    to = new.lb_arn_suffix
  }

  redirect "this_lb_dns_name" {
    to = new.lb_dns_name
  }

  redirect "this_lb_id" {
    to = new.lb_id
  }

  redirect "this_lb_zone_id" {
    to = new.lb_zone_id
  }
}
