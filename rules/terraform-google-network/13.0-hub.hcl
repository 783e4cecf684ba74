module = "terraform-google-modules/network/google//modules/network-connectivity-center"
name   = "terraform-google-network"
since  = "13.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/docs/upgrading_to_v13.0.0.md"

rule "hub-policy-mode" {
  why = "The hub now states that it has a preset topology, which is the default."

  differs = "google_network_connectivity_hub.hub.policy_mode"
}
