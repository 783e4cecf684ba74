module = [
  "terraform-google-modules/kubernetes-engine/google//modules/{,beta-}private-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-private-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "35.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v35.0.md"

rule "dns-endpoint" {
  why    = "Releases 35 and 36 open the DNS endpoint of the control plane to traffic from outside, if `deploy_using_private_endpoint` is true."
  effect = "changes_access"
  until  = "37.0.0"

  advise {
    set         = "deploy_using_private_endpoint"
    when        = old.deploy_using_private_endpoint
    stays_valid = true
    remedy      = "Go on to release 37, which leaves the endpoint as it is. Otherwise anyone with the IAM permission reaches the control plane, whatever `master_authorized_networks` says."
  }
}
