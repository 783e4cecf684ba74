module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "30.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v30.0.md"

rule "mesh-label" {
  why    = "The module no longer ignores the cluster's label `mesh_id`."
  effect = "changes_in_place"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "If the cluster has that label from a service mesh, add it to `cluster_resource_labels`. Otherwise the apply deletes it."
  }
}

rule "autoscaling-default-30" {
  why = "The default of `cluster_autoscaling` has more members, and still switches it off."

  differs = "var.cluster_autoscaling"
}
