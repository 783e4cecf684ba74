module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "7.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v7.0.md"

rule "surge-upgrades" {
  why = "A beta node pool now upgrades one node at a time, with one more node meanwhile. That is set in place."

  differs = "{,module.gke.}google_container_node_pool.*.upgrade_settings"
}

rule "wait-triggers" {
  since = "7.1.0"
  why   = "The script that waits for the cluster runs once more."

  differs = "{,module.gke.}null_resource.wait_for_cluster.triggers"
}

rule "network-paths" {
  since = "7.3.0"
  why   = "The module names the network by its path, which the provider takes as equal to its link. It also waits longer."

  differs = [
    "{,module.gke.}google_container_cluster.primary.{network,subnetwork,timeouts}",
    "{,module.gke.}google_container_node_pool.*.timeouts",
  ]
}
