module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "28.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

steps = "The module now sets more of what it left to GKE, to GKE's defaults. If you changed such a setting outside Terraform, the plan takes that back, so set its input first."

rule "first-pool-28" {
  why = "The cluster's own default pool gets more settings. The module ignores changes to it, so they concern only new clusters."

  differs = "{,module.gke.}google_container_cluster.primary.node_pool"
}

rule "defaults-28" {
  why = "The module now sets mesh certificates and Config Connector to off, and the nodes' logging to its usual throughput, as GKE does by default."

  differs = [
    "{,module.gke.}google_container_cluster.primary.mesh_certificates",
    "{,module.gke.}google_container_cluster.primary.addons_config.config_connector_config",
    "{,module.gke.}google_container_node_pool.*.node_config.logging_variant",
  ]
}

rule "random-zones" {
  why = "The module draws zones at random only if the call names none."

  differs = "{,module.gke.}random_shuffle.available_zones"
}
