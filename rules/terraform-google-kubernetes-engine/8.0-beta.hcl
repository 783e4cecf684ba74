module = "terraform-google-modules/kubernetes-engine/google//modules/beta-{private,public}-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "8.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v8.0.md"

rule "beta-workload-identity" {
  why    = "Workload Identity is now on by default. Null switches it off, where an empty text did."
  effect = "changes_access"

  remove {
    arguments = "identity_namespace"
    values    = [""]
    reason    = "null has taken its place"
  }

  pin "identity_namespace" { value = null }
}

rule "beta-shielded-nodes" {
  why    = "Shielded nodes are now on by default, and switching them creates every node again."
  effect = "disrupts"

  pin "enable_shielded_nodes" { value = false }
}

rule "beta-autoscaling-profile" {
  why    = "`cluster_autoscaling` now needs an `autoscaling_profile`."
  inside = "cluster_autoscaling"
  when   = written(old.cluster_autoscaling) && is_literal(length(old.cluster_autoscaling))

  fill "autoscaling_profile" { value = "BALANCED" }
}

rule "beta-autoscaling-profile-merged" {
  why  = "`cluster_autoscaling` now needs an `autoscaling_profile`."
  when = written(old.cluster_autoscaling) && !is_literal(length(old.cluster_autoscaling))

  rewrite {
    takes = "cluster_autoscaling"

    write {
      cluster_autoscaling = merge({ autoscaling_profile = "BALANCED" }, old.cluster_autoscaling)
    }
  }
}
