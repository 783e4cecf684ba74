module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "31.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v31.0.md"

rule "autoscaling-default-31" {
  why = "The default of `cluster_autoscaling` has more members, and still switches it off."

  differs = "var.cluster_autoscaling"
}
