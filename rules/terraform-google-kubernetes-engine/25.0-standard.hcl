module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "25.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v25.0.md"

rule "provisioned-management" {
  why    = "`cluster_autoscaling` now needs `auto_repair` and `auto_upgrade`. GKE had both on."
  inside = "cluster_autoscaling"
  when   = written(old.cluster_autoscaling) && is_literal(length(old.cluster_autoscaling))

  fill "auto_repair" { value = true }

  fill "auto_upgrade" { value = true }
}

rule "provisioned-management-merged" {
  why  = "`cluster_autoscaling` now needs `auto_repair` and `auto_upgrade`. GKE had both on."
  when = written(old.cluster_autoscaling) && !is_literal(length(old.cluster_autoscaling))

  rewrite {
    takes = "cluster_autoscaling"

    write {
      cluster_autoscaling = merge({ auto_repair = true, auto_upgrade = true }, old.cluster_autoscaling)
    }
  }
}

rule "autoscaling-default-25" {
  why = "The default of `cluster_autoscaling` has more members, and still switches it off."

  differs = "var.cluster_autoscaling"
}
