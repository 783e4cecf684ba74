module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "29.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v29.0.md"

rule "vulnerability-scanning" {
  why    = "The module now switches the scanning for vulnerabilities off by default. Null keeps what the cluster has."
  effect = "changes_in_place"

  pin "security_posture_vulnerability_mode" { value = null }
}
