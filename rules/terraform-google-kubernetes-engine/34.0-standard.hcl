module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "34.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v34.0.md"

rule "provisioned-network-tag" {
  why    = "Auto-provisioned nodes now get the network tag that the module's firewall rules are for."
  effect = "changes_access"

  advise {
    set         = "add_cluster_firewall_rules"
    when        = old.add_cluster_firewall_rules && old.cluster_autoscaling.enabled
    stays_valid = true
    remedy      = "The module's firewall rules begin to apply to those nodes. Check that they should."
  }
}
