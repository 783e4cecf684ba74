module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "44.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "autoscaling-default-44" {
  since = "44.1.0"
  why   = "The default of `cluster_autoscaling` has more members, and still switches it off."

  differs = "var.cluster_autoscaling"
}
