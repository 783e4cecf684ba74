module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "14.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v14.0.md"

rule "registry-projects" {
  why = "`registry_project_id` is now the list `registry_project_ids`."

  remove {
    arguments = "registry_project_id"
    values    = [""]
    reason    = "an empty text meant the cluster's project, which is the default"
  }

  rewrite {
    takes = ["registry_project_id", "registry_project_ids"]
    when  = written(old.registry_project_id)

    write {
      registry_project_ids = written(old.registry_project_ids) ? compact(concat([old.registry_project_id], old.registry_project_ids)) : is_literal(old.registry_project_id) ? [old.registry_project_id] : compact([old.registry_project_id])
    }
  }
}

rule "beta-datapath" {
  why = "A beta cluster now states that it leaves the datapath to GKE, which the provider takes as no change."

  differs = "{,module.gke.}google_container_cluster.primary.datapath_provider"
}
