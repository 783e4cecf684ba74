module = "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster-update-variant"
name   = "terraform-google-kubernetes-engine"
since  = "10.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v10.0.md"

rule "keepers-10" {
  why    = "A pool's `machine_type` is one of the `keepers` of its random name, so writing the old default changes them."
  effect = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "If a pool has only now got its `machine_type`, give its `random_id.name` in the state the same value in `keepers`. Otherwise the pool is replaced."
  }
}
