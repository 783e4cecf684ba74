module = "terraform-google-modules/network/google//modules/fabric-net-firewall"
name   = "terraform-google-network"
since  = "3.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "firewall-logging" {
  since     = "3.0.1"
  why       = "A custom rule's `enable_logging` is now `flow_logs`, which works from release 3.1 on."
  inside    = "custom_rules.*.extra_attributes"
  otherwise = "In `extra_attributes`, rename `enable_logging` to `flow_logs`. Otherwise the rule stops logging."

  rename "enable_logging" { to = "flow_logs" }

  differs = "google_compute_firewall.custom.{enable_logging,log_config}"
}
