module = [
  "terraform-google-modules/network/google",
  "terraform-google-modules/network/google//modules/subnets{,-beta}",
]

name  = "terraform-google-network"
since = "7.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "ipv6-keys" {
  since  = "7.3.0"
  why    = "A subnet's `stack` is now `stack_type`, and its `ipv6_type` is `ipv6_access_type`."
  effect = "disrupts"

  advise {
    set         = "subnets"
    matching    = "{stack,ipv6_type}"
    introduced  = "7.0.0"
    stays_valid = true
    remedy      = "Rename them, if the subnet has IPv6 in the state. The module now drops the old keys with no error."
  }
}
