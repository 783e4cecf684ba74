module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/private-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "32.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "kubelet" {
  why    = "The module ignored `cpu_manager_policy`, `cpu_cfs_quota`, `cpu_cfs_quota_period` and `pod_pids_limit` in a node pool, and now applies them."
  effect = "disrupts"

  advise {
    set         = "node_pools"
    matching    = "{cpu_manager_policy,cpu_cfs_quota,cpu_cfs_quota_period,pod_pids_limit}"
    stays_valid = true
    remedy      = "Delete `cpu_manager_policy`, `cpu_cfs_quota`, `cpu_cfs_quota_period` and `pod_pids_limit` from each pool that does not have that setting in the state. Otherwise its nodes are created again."
  }
}
