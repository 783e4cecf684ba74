module = "terraform-google-modules/network/google//modules/network-peering"
name   = "terraform-google-network"
since  = "3.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "peering-suffix" {
  since = "3.0.1"
  why   = "The module draws a suffix, for a name that would be too long."

  differs = "random_string.network_peering_suffix"
}

rule "public-routes" {
  since  = "3.2.0"
  why    = "The peer's side now imports subnet routes with public addresses, and no longer exports them. No values of the inputs keep both sides as they were."
  effect = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "The peering is replaced, which cuts the networks off from each other for a moment. Choose the time."
  }
}
