module = [
  "terraform-google-modules/network/google",
  "terraform-google-modules/network/google//modules/vpc",
]

name  = "terraform-google-network"
since = "13.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/docs/upgrading_to_v13.0.0.md"

rule "legacy-path-settings" {
  why = "The module no longer sets what only the `STANDARD` way to choose between BGP routes uses."

  differs = "{,module.vpc.}google_compute_network.network.bgp_always_compare_med"
}
