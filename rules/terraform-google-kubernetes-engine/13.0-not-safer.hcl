module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "13.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v13.0.md"

rule "kubernetes-provider" {
  why    = "The module no longer configures the `kubernetes` provider for its ConfigMaps."
  effect = "disrupts"

  advise {
    declared    = true
    when        = written(old.stub_domains) || written(old.upstream_nameservers) || old.configure_ip_masq
    stays_valid = true
    remedy      = "Make sure that the call gets a `kubernetes` provider for this cluster, configured from its outputs `endpoint` and `ca_certificate`. Otherwise the ConfigMaps go to whichever cluster the provider finds."
  }
}
