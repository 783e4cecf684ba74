module = "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster-update-variant"
name   = "terraform-google-kubernetes-engine"
since  = "29.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v29.0.md"

rule "keepers-29" {
  why    = "The `keepers` of the random name of each node pool gain `gpu_partition_size`, `placement_policy` and `boot_disk_kms_key`, and lose its labels and tags."
  effect = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Before the apply, pull the state, give each `random_id.name` the `keepers` that the plan shows, raise the serial, and push it. Otherwise every node pool gets a new name, and is replaced."
  }
}
