module = "terraform-google-modules/network/google//modules/fabric-net-firewall"
name   = "terraform-google-network"
since  = "2.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/docs/upgrading_to_v2.0.md"

rule "internal-protocols" {
  since  = "2.0.1"
  why    = "The rule for internal traffic now allows all that `internal_allow` lists. It allowed only the first entry."
  effect = "changes_access"

  advise {
    set         = "internal_allow"
    when        = old.internal_ranges_enabled && length(old.internal_allow) > 1
    stays_valid = true
    remedy      = "Delete the entries after the first, unless their traffic should be let through."
  }
}
