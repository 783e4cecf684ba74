module = "terraform-google-modules/network/google"
name   = "terraform-google-network"
since  = "1.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "counted-network" {
  since = "1.4.1"
  why   = "The network now has a `count`."

  moved {
    from = "google_compute_network.network"
    to   = "google_compute_network.network[0]"
  }
}
