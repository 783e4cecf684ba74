module = "terraform-aws-modules/eks/aws//modules/eks-managed-node-group"
name   = "terraform-aws-eks"
since  = "19.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-19.0.md"

rule "managed-module-launch-template" {
  why    = "An empty `launch_template_name` no longer chooses the launch template of EKS, and your own is now named by its id. A third of the nodes is now updated at once."
  effect = "replaces"

  pin "use_custom_launch_template" {
    value = false
    when  = !coalesce(old.create_launch_template, true) && is_literal(coalesce(old.launch_template_name, "")) && coalesce(old.launch_template_name, "") == ""
  }

  advise {
    set         = "create_launch_template"
    when        = !old.create_launch_template && coalesce(old.launch_template_name, "") != "" && old.launch_template_id == null
    stays_valid = true
    remedy      = "Give the id of your launch template in `launch_template_id`. Its name is no longer enough."
  }

  pin "update_config" {
    value = { max_unavailable = 1 }
  }

  differs = ["var.launch_template_name"]
}
