module = "terraform-google-modules/network/google//modules/routes-beta"
name   = "terraform-google-network"
since  = "16.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "beta-internet-routes" {
  why    = "The module turns `next_hop_internet` into a boolean, and still compares it with a text. Such a route loses its next hop."
  effect = "replaces"

  advise {
    set         = "routes"
    matching    = "next_hop_internet"
    or_unknown  = true
    stays_valid = true
    remedy      = "Call `//modules/routes` for these routes, and move each there in the state, to the key that is its name."
  }
}
