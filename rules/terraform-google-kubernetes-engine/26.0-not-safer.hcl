module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "26.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v26.0.md"

rule "release-channel" {
  why    = "The cluster now joins the release channel `REGULAR` by default. Null leaves it in the one that it is in, or in none."
  effect = "disrupts"

  pin "release_channel" { value = null }
}
