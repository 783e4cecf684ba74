module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "9.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v9.0.md"

rule "integrity-monitoring" {
  why    = "A node pool now has integrity monitoring on and secure boot off, unless it says otherwise. An old pool may have been created without the first."
  effect = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "If the state shows `enable_integrity_monitoring = false` for a pool, give the pool that key. Otherwise it is replaced."
  }
}
