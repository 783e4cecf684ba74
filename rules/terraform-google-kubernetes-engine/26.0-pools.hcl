module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/private-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "26.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v26.0.md"

rule "default-pool-upgrades" {
  why    = "A node pool of a zonal cluster now upgrades itself by default, unless `release_channel` is `UNSPECIFIED`."
  effect = "disrupts"

  pin "node_pools" {
    value = [{ name = "default-node-pool" }]
    when  = written(old.regional) && !(is_literal(old.regional) && old.regional) && shows(old.release_channel, null)
  }
}

rule "pool-upgrades" {
  why       = "A node pool of a zonal cluster now upgrades itself by default, unless `release_channel` is `UNSPECIFIED`."
  effect    = "disrupts"
  inside    = "{,windows_}node_pools.*"
  otherwise = "If the cluster is zonal, give each pool without `auto_upgrade` the value that the state shows."
  when      = !coalesce(old.regional, true)

  pin "auto_upgrade" {
    value = call.regional
    when  = !(is_literal(coalesce(call.regional, true)) && coalesce(call.regional, true)) && !is_literal(call.release_channel)
  }
}
