module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "43.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v43.0.md"

rule "first-pool-43" {
  why = "The cluster's own default pool gets more settings. The module ignores changes to it, so they concern only new clusters."

  differs = "{,module.gke.}google_container_cluster.primary.node_pool"
}

rule "sensitive-endpoint" {
  why    = "The output `endpoint` is sensitive again."
  effect = "none"

  advise {
    read        = "endpoint"
    introduced  = "36.0.0"
    stays_valid = true
    remedy      = "An output of a root module that gives it needs `sensitive = true`."
  }
}
