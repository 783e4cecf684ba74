# Checked against 13.1.4. The cause lies in Terraform's `dynamic` block, so every release is affected.
provider = "rancher/rancher2"
since    = "0.0.0"

rule "stable-pool-order" {
  resource = "rancher2_cluster_v2"
  stage    = "cleanup"
  why      = <<-TEXT
    Machine pools are tracked by position, and a map or set yields them in the order of their keys, so a new pool can
    rewrite the others. Terraform does that sorting, not the provider as Rancher's article has it. Renaming the keys
    would replace machine configs, so only the `dynamic` block changes.
  TEXT

  freeze_order "rke_config.machine_pools" {}
}

rule "numbered-pool-keys" {
  resource = "rancher2_cluster_v2"
  stage    = "request"
  why      = <<-TEXT
    The fix in Rancher's article: number the keys of the map, so that they sort in the order that is deployed. The
    article leaves out the `moved` blocks, without which every machine config is destroyed.
  TEXT

  number_keys "rke_config.machine_pools" {}
}
