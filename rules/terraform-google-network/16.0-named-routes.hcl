module = [
  "terraform-google-modules/network/google",
  "terraform-google-modules/network/google//modules/routes",
]

name  = "terraform-google-network"
since = "16.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "route-gateway" {
  why    = "The module ignored `next_hop_gateway` in a route, and now applies it."
  effect = "replaces"

  advise {
    set         = "routes"
    matching    = "next_hop_gateway"
    stays_valid = true
    remedy      = "Delete it from each route that has another next hop. Otherwise the route is replaced, or refused."
  }
}
