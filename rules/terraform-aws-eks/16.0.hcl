module = "terraform-aws-modules/eks/aws"
name   = "terraform-aws-eks"
since  = "16.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/CHANGELOG.md"

rule "user-data-template" {
  effect = "disrupts"
  why    = "A worker group's `userdata_template_file` is now the path of a template, where it was the template's text."
  inside = ["worker_groups{,_launch_template}.*", "workers_group_defaults"]

  advise {
    set         = "userdata_template_file"
    stays_valid = true
    remedy      = "Give the path of the file in place of its contents."
  }
}

rule "recreate-on-change" {
  why    = "The module no longer gives an autoscaling group a random name to have it replaced."
  effect = "replaces"
  inside = ["worker_groups{,_launch_template}.*", "workers_group_defaults"]

  advise {
    set         = "asg_recreate_on_change"
    when        = old.asg_recreate_on_change
    stays_valid = true
    remedy      = "The group is replaced once, as its name changes. Delete this, and use `instance_refresh_enabled` from then on."
  }
}

rule "wait-command" {
  why = "The module waits for the cluster through a provider, and runs no command."

  remove {
    arguments = "wait_for_cluster_{cmd,interpreter}"
    reason    = "no command is run"
  }

  differs = ["null_resource.wait_for_cluster"]
}
