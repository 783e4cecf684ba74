module = "terraform-aws-modules/eks/aws"
name   = "terraform-aws-eks"
since  = "17.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-17.0.md"

rule "node-group-names" {
  why    = "The module no longer makes up a random name for a managed node group."
  effect = "replaces"
  inside = "node_groups.*"

  advise {
    unset       = "name"
    stays_valid = true
    remedy      = "Set it to the `node_group_name` in the state. Otherwise the group is replaced."
  }
}

rule "fargate-selectors" {
  why    = "A Fargate profile now has a list of `selectors`."
  inside = "fargate_profiles.*"

  rewrite {
    takes = ["namespace", "labels"]

    write {
      selectors = [written(old.labels) ? { namespace = old.namespace, labels = old.labels } : { namespace = old.namespace }]
    }
  }
}

rule "kubeconfig-path" {
  why = "`config_output_path` is now `kubeconfig_output_path`."

  rename "config_output_path" { to = "kubeconfig_output_path" }
}
