module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "19.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v19.0.md"

rule "first-pool-19" {
  why = "The cluster's own default pool gets more settings. The module ignores changes to it, so they concern only new clusters."

  differs = "{,module.gke.}google_container_cluster.primary.node_pool"
}

rule "scripts-19" {
  why = "The scripts that wait for the cluster and prepare `kube-dns` run again, which changes nothing."

  differs = "{,module.gke.}module.gcloud_{wait_for_cluster,delete_default_kube_dns_configmap}"
}

rule "basic-auth" {
  why = "GKE has had no basic authentication since 1.19."

  remove {
    arguments = "basic_auth_{username,password}"
    values    = [""]
    otherwise = "Delete it. Clients must sign in with Google credentials."
    reason    = "an empty text switched it off"
  }
}

rule "datapath" {
  why = "The cluster now states that it leaves the datapath to GKE, which the provider takes as no change."

  differs = "{,module.gke.}google_container_cluster.primary.datapath_provider"
}

rule "outputs-19" {
  why    = "`node_pools_versions` is now a map by the name of the pool. The other outputs keep their values."
  effect = "none"

  advise {
    read        = "node_pools_versions"
    outcome     = "manual"
    stays_valid = true
    remedy      = "Read it by the pool's name, not its position."
  }

  differs = "output.{instance_group_urls,identity_namespace}"
}
