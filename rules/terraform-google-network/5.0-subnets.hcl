module = [
  "terraform-google-modules/network/google",
  "terraform-google-modules/network/google//modules/subnets{,-beta}",
]

name  = "terraform-google-network"
since = "5.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "flow-log-filter" {
  since = "5.1.0"
  why   = "Flow logs now state the provider's default filter, which keeps every entry."

  differs = "{,module.subnets.}google_compute_subnetwork.subnetwork.log_config.filter_expr"
}
