module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "27.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "channel-version" {
  why    = "In a release channel, the module ignored `kubernetes_version`. It is now the lowest version of the control plane."
  effect = "disrupts"

  advise {
    set         = "kubernetes_version"
    when        = old.kubernetes_version != "latest" && (!is_argument(old.release_channel) || (old.release_channel != null && old.release_channel != "UNSPECIFIED"))
    stays_valid = true
    remedy      = "Delete it, or check that the cluster has reached this version. Otherwise the apply upgrades the control plane."
  }
}

rule "firewall-names" {
  why    = "The names of the firewall rules now take 36 characters of the cluster's name, where they took 25."
  effect = "replaces"

  advise {
    set         = "name"
    when        = (old.add_cluster_firewall_rules || old.add_master_webhook_firewall_rules || old.add_shadow_firewall_rules) && length(old.name) > 25
    stays_valid = true
    remedy      = "If the name is longer than 25 characters, the rules are deleted and created again. The traffic that they allow stops meanwhile, so choose the time."
  }
}
