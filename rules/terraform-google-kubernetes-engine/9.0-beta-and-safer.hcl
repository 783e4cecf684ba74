module = "terraform-google-modules/kubernetes-engine/google//modules/{beta-private,beta-public,safer}-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "9.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v9.0.md"

rule "beta-boot-disk-key" {
  since  = "9.1.0"
  why    = "The module ignored `boot_disk_kms_key` in a node pool, and now applies it."
  effect = "replaces"

  advise {
    set         = "node_pools"
    matching    = "boot_disk_kms_key"
    stays_valid = true
    remedy      = "Delete `boot_disk_kms_key` from each pool that does not have that setting in the state. Otherwise the pool is replaced."
  }
}
