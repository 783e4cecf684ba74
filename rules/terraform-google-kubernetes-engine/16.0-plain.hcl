module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "16.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v16.0.md"

rule "gpu-resources" {
  why    = "`cluster_autoscaling` now needs `gpu_resources`."
  inside = "cluster_autoscaling"
  when   = written(old.cluster_autoscaling) && is_literal(length(old.cluster_autoscaling))

  fill "gpu_resources" { value = [] }
}

rule "gpu-resources-merged" {
  why  = "`cluster_autoscaling` now needs `gpu_resources`."
  when = written(old.cluster_autoscaling) && !is_literal(length(old.cluster_autoscaling))

  rewrite {
    takes = "cluster_autoscaling"

    write {
      cluster_autoscaling = merge({ gpu_resources = [] }, old.cluster_autoscaling)
    }
  }
}
