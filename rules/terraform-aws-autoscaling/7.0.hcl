module = "terraform-aws-modules/autoscaling/aws"
name   = "terraform-aws-autoscaling"
since  = "7.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-autoscaling/blob/master/CHANGELOG.md"

steps = <<-EOT
  The module no longer copies the provider's `default_tags` to the group and its instances. If you rely on that,
  add them to `autoscaling_group_tags`.
EOT

rule "launch-template-id" {
  why = "A launch template from elsewhere is now given by its id."

  rewrite {
    takes     = "launch_template"
    otherwise = "Set `launch_template_id` to the template's id."

    write {
      launch_template_id = sibling(old.launch_template, "aws_launch_template.name", "id")
    }
  }
}

rule "step-adjustments" {
  why    = "A scaling policy now takes a list of step adjustments."
  inside = "scaling_policies.*"

  rename "step_adjustment" {
    to    = "step_adjustment"
    value = [old]
  }
}
