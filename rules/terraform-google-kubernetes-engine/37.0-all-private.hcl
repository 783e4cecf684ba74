module = [
  "terraform-google-modules/kubernetes-engine/google//modules/{,beta-}private-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-private-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "37.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v37.0.md"

rule "dns-external-traffic" {
  why    = "Only `dns_allow_external_traffic` now opens the DNS endpoint. `deploy_using_private_endpoint` did that too."
  effect = "changes_access"

  pin "dns_allow_external_traffic" {
    value      = true
    when       = shows(old.enable_private_endpoint, true) && shows(old.deploy_using_private_endpoint, true) && old.enable_private_endpoint && old.deploy_using_private_endpoint
    introduced = "35.0.0"
  }
}

rule "dns-closed" {
  why    = "`dns_allow_external_traffic = false` now closes the DNS endpoint. `deploy_using_private_endpoint` overruled it."
  effect = "changes_access"

  advise {
    set         = "dns_allow_external_traffic"
    when        = !old.dns_allow_external_traffic && old.deploy_using_private_endpoint
    stays_valid = true
    remedy      = "Set it to true if clients use the DNS endpoint."
  }
}
