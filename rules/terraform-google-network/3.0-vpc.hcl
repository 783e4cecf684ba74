module = [
  "terraform-google-modules/network/google",
  "terraform-google-modules/network/google//modules/vpc",
]

name  = "terraform-google-network"
since = "3.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

steps = "From 3.2.1 on, the module makes a project a Shared VPC host through the provider `google-beta`. If you use that, give it the same credentials and settings as `google`."

rule "mtu" {
  why = "The module now passes an MTU of 0, which leaves it to Google, or in 3.0.0 Google's default."

  differs = "{,module.vpc.}google_compute_network.network.mtu"
}
