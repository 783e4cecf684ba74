module = [
  "terraform-google-modules/network/google",
  "terraform-google-modules/network/google//modules/vpc",
]

name  = "terraform-google-network"
since = "2.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/docs/upgrading_to_v2.0.md"

rule "default-routes" {
  since = "2.4.0"
  why   = "The provider now deletes the default routes when it creates the network, in place of a script. That does nothing to an existing network."

  differs = [
    "{,module.vpc.}google_compute_network.network.delete_default_routes_on_create",
    "{,module.routes.}null_resource.delete_default_internet_gateway_routes",
    "var.delete_default_internet_gateway_routes",
  ]
}
