module = "terraform-google-modules/kubernetes-engine/google//modules/{beta-private,beta-public,safer}-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "43.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v43.0.md"

rule "istio" {
  why = "GKE no longer has the add-ons Istio and KALM."

  remove {
    arguments = "istio_auth"
    only_if   = !coalesce(old.istio, false)
    reason    = "it mattered only with Istio"
  }

  remove {
    arguments = ["istio", "kalm_config"]
    values    = [false]
    otherwise = "Delete it. Cloud Service Mesh has taken the place of the Istio add-on."
    reason    = "the add-on was off"
  }

  differs = "{,module.gke.}google_container_cluster.primary.addons_config.{istio_config,kalm_config}"
}
