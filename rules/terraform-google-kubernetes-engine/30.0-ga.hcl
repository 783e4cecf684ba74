module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/private-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "30.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v30.0.md"

rule "autoscaling-profile" {
  why    = "`cluster_autoscaling` now needs an `autoscaling_profile`."
  inside = "cluster_autoscaling"
  when   = written(old.cluster_autoscaling) && is_literal(length(old.cluster_autoscaling))

  fill "autoscaling_profile" { value = "BALANCED" }
}

rule "autoscaling-profile-merged" {
  why  = "`cluster_autoscaling` now needs an `autoscaling_profile`."
  when = written(old.cluster_autoscaling) && !is_literal(length(old.cluster_autoscaling))

  rewrite {
    takes = "cluster_autoscaling"

    write {
      cluster_autoscaling = merge({ autoscaling_profile = "BALANCED" }, old.cluster_autoscaling)
    }
  }
}

rule "pod-range" {
  why    = "The module ignored `pod_range` and `placement_policy` in a node pool, and now applies them."
  effect = "replaces"

  advise {
    set         = "node_pools"
    matching    = "{pod_range,placement_policy}"
    stays_valid = true
    remedy      = "Delete `pod_range` and `placement_policy` from each pool that does not have that setting in the state. Otherwise the pool is replaced."
  }
}
