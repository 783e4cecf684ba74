provider = "hashicorp/google"
also     = "google-beta"
since    = "2.3.0"
guide    = "https://github.com/hashicorp/terraform-provider-google/blob/v2.20.0/CHANGELOG.md"

rule "beta-tunnel-labels" {
  resource = "google_compute_vpn_tunnel"
  until    = "5.7.0"
  why      = "A VPN tunnel's `labels` are only in `google-beta`. No guide says so."

  switch_provider "google-beta" {
    set  = "labels"
    read = ["labels", "label_fingerprint"]
  }
}
