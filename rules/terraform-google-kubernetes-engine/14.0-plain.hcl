module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "14.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v14.0.md"

rule "network-policy" {
  why    = "Network policies are no longer enforced by default, and switching them creates every node again."
  effect = "changes_access"

  pin "network_policy" { value = true }
}
