module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/private-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "24.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v24.0.md"

rule "boot-disk-key" {
  why    = "The module ignored `boot_disk_kms_key` in a node pool, and now applies it."
  effect = "replaces"

  advise {
    set         = "node_pools"
    matching    = "boot_disk_kms_key"
    stays_valid = true
    remedy      = "Delete `boot_disk_kms_key` from each pool that does not have that setting in the state. Otherwise the pool is replaced."
  }
}
