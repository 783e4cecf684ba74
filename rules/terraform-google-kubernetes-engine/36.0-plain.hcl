module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "36.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v36.0.md"

rule "dns-provider" {
  why    = "The module ignored the settings for DNS unless the provider was `CLOUD_DNS`, and now applies them."
  effect = "disrupts"

  advise {
    set         = "cluster_dns_{provider,scope,domain}"
    when        = coalesce(old.cluster_dns_provider, "") != "CLOUD_DNS" && (coalesce(old.cluster_dns_provider, "PROVIDER_UNSPECIFIED") != "PROVIDER_UNSPECIFIED" || coalesce(old.cluster_dns_scope, "DNS_SCOPE_UNSPECIFIED") != "DNS_SCOPE_UNSPECIFIED" || coalesce(old.cluster_dns_domain, "") != "")
    stays_valid = true
    remedy      = "Delete what the cluster's `dns_config` in the state does not show."
  }
}
