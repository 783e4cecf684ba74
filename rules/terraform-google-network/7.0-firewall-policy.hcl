module = "terraform-google-modules/network/google//modules/network-firewall-policy"
name   = "terraform-google-network"
since  = "7.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "association-names" {
  since  = "7.3.0"
  why    = "An association's name now ends in that of its network."
  effect = "replaces"

  advise {
    set         = "target_vpcs"
    stays_valid = true
    remedy      = "The associations are replaced, and the networks are without the policy for a moment. Choose the time."
  }
}
