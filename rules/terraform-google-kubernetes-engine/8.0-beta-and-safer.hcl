module = "terraform-google-modules/kubernetes-engine/google//modules/{beta-private,beta-public,safer}-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "8.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v8.0.md"

rule "istio-auth" {
  why    = "Istio now demands mutual TLS by default."
  effect = "changes_access"

  pin "istio_auth" {
    value = "AUTH_NONE"
    when  = written(old.istio) && !(is_literal(old.istio) && !old.istio)
  }

  differs = "{,module.gke.}google_container_cluster.primary.addons_config.istio_config.auth"
}
