module = [
  "terraform-google-modules/network/google",
  "terraform-google-modules/network/google//modules/vpc",
]

name  = "terraform-google-network"
since = "11.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/docs/upgrading_to_v11.0.0.md"

rule "best-path" {
  since = "11.1.1"
  why   = "The network now states Google's default way to choose between BGP routes."

  differs = "{,module.vpc.}google_compute_network.network.bgp_{always_compare_med,best_path_selection_mode,inter_region_cost}"
}
