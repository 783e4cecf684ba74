module = "terraform-google-modules/network/google//modules/network-peering"
name   = "terraform-google-network"
since  = "7.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "peering-stack" {
  since = "7.5.0"
  why   = "A peering now states that it is for IPv4, which is the default."

  differs = "google_compute_network_peering.*.stack_type"
}
