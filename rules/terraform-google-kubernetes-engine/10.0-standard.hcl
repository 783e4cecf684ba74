module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "10.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v10.0.md"

rule "default-pool-machine-type" {
  why    = "The default node pool now has `e2-medium` machines."
  effect = "replaces"

  pin "node_pools" { value = [{ name = "default-node-pool", machine_type = "n1-standard-2" }] }
}

rule "machine-type" {
  why       = "A node pool's `machine_type` now defaults to `e2-medium`."
  effect    = "replaces"
  inside    = "node_pools.*"
  otherwise = "Give `machine_type = \"n1-standard-2\"` to each pool that has none. Otherwise it is replaced."

  pin "machine_type" { value = "n1-standard-2" }
}
