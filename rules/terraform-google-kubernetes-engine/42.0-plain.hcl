module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "42.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "default-compute-class" {
  why = "`default_compute_class_enabled` is now a member of `cluster_autoscaling`."

  remove {
    arguments = "default_compute_class_enabled"
    values    = [false]
    otherwise = "Set `enable_default_compute_class` in `cluster_autoscaling` in its place. Otherwise the default compute class is switched off."
    reason    = "it is off by default"
  }
}
