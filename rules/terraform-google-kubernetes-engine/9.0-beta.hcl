module = "terraform-google-modules/kubernetes-engine/google//modules/beta-{private,public}-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "9.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v9.0.md"

rule "beta-node-metadata" {
  why    = "Pods now get the metadata server of Workload Identity by default, and switching it creates every node again."
  effect = "disrupts"

  pin "node_metadata" { value = "SECURE" }
}

rule "egress-metering" {
  why    = "The export of resource usage no longer meters network egress by default."
  effect = "loses_data"

  pin "enable_network_egress_export" {
    value = true
    when  = written(old.resource_usage_export_dataset_id)
  }
}
