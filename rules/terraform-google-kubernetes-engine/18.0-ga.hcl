module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/private-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "18.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "provisioned-account" {
  why    = "Auto-provisioned nodes now get the module's service account, in place of Compute Engine's default one."
  effect = "changes_access"

  advise {
    set         = "cluster_autoscaling"
    when        = old.cluster_autoscaling.enabled
    stays_valid = true
    remedy      = "Give that account what the workloads on such nodes need, such as access to their images."
  }
}
