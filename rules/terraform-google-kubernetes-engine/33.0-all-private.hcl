module = [
  "terraform-google-modules/kubernetes-engine/google//modules/{,beta-}private-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-private-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "33.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v33.0.md"

rule "private-nodes" {
  why    = "Nodes are now private by default. Most versions of the provider replace a cluster for that."
  effect = "replaces"

  pin "enable_private_nodes" { value = false }
}
