module = "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster"
name   = "terraform-google-kubernetes-engine"
since  = "31.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v31.0.md"

rule "autopilot-network-tag" {
  since  = "31.1.0"
  why    = "The nodes now get the network tag that the module's firewall rules are for."
  effect = "changes_access"

  advise {
    declared    = true
    when        = old.add_cluster_firewall_rules || old.add_master_webhook_firewall_rules || old.add_shadow_firewall_rules
    stays_valid = true
    remedy      = "The module's firewall rules begin to apply to the nodes. Check that they should."
  }
}
