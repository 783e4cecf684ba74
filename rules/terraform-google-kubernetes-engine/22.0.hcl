module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "22.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

steps = "The module now sets more of what it left to GKE, to GKE's defaults. If you changed such a setting outside Terraform, the plan takes that back, so set its input first."

rule "first-pool-22" {
  why = "The cluster's own default pool gets more settings. The module ignores changes to it, so they concern only new clusters."

  differs = "{,module.gke.}google_container_cluster.primary.node_pool"
}

rule "exclusion-scope" {
  why       = "A maintenance exclusion now needs an `exclusion_scope`. Null keeps it as it is."
  effect    = "none"
  inside    = "maintenance_exclusions.*"
  otherwise = "Add `exclusion_scope = null` to each exclusion."

  pin "exclusion_scope" { value = null }
}

rule "defaults-22" {
  since = "22.1.0"
  why   = "The module now sets source NAT to on, and a node pool to upgrade one node at a time, as GKE does by default."

  differs = [
    "{,module.gke.}google_container_cluster.primary.default_snat_status",
    "{,module.gke.}google_container_node_pool.*.upgrade_settings",
  ]
}

rule "binary-authorization" {
  since = "22.1.0"
  why   = "The module switches Binary Authorization through the provider's new block, to the same effect."

  differs = "{,module.gke.}google_container_cluster.primary.{enable_,}binary_authorization"
}

rule "beta-backup-agent" {
  since = "22.1.0"
  why   = "A beta cluster now lists the backup agent, and leaves it off."

  differs = "{,module.gke.}google_container_cluster.primary.addons_config.gke_backup_agent_config"
}
