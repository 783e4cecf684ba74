# The data sources without a version, which 3.0 deprecates. Checked against the schemas and the source of 3.1.0.
provider = "hashicorp/kubernetes"
since    = "3.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/kubernetes/latest/docs/guides/v3-upgrade-guide"

rule "config-map-lookup-v1" {
  data  = "kubernetes_config_map"
  stage = "cleanup"
  why   = "The data source `kubernetes_config_map` is deprecated for its `_v1`, which is the same."

  become "kubernetes_config_map_v1" {}
}

rule "ingress-lookup-v1" {
  data  = "kubernetes_ingress"
  stage = "cleanup"
  why   = "The data source `kubernetes_ingress` is deprecated, and uses a beta API that left Kubernetes in 1.22."

  become "kubernetes_ingress_v1" {
    lacks = ["spec.backend", "spec.rule.http.path.backend"]
  }
}

rule "namespace-lookup-v1" {
  data  = "kubernetes_namespace"
  stage = "cleanup"
  why   = "The data source `kubernetes_namespace` is deprecated for its `_v1`, which is the same."

  become "kubernetes_namespace_v1" {}
}

rule "persistent-volume-claim-lookup-v1" {
  data  = "kubernetes_persistent_volume_claim"
  stage = "cleanup"
  why   = "The data source `kubernetes_persistent_volume_claim` is deprecated for its `_v1`, which is the same."

  become "kubernetes_persistent_volume_claim_v1" {}
}

rule "pod-lookup-v1" {
  data  = "kubernetes_pod"
  stage = "cleanup"
  why   = "The data source `kubernetes_pod` is deprecated for its `_v1`, which is the same."

  become "kubernetes_pod_v1" {}
}

rule "secret-lookup-v1" {
  data  = "kubernetes_secret"
  stage = "cleanup"
  why   = "The data source `kubernetes_secret` is deprecated for its `_v1`, which is the same."

  become "kubernetes_secret_v1" {}
}

rule "service-lookup-v1" {
  data  = "kubernetes_service"
  stage = "cleanup"
  why   = "The data source `kubernetes_service` is deprecated for its `_v1`, which is the same."

  become "kubernetes_service_v1" {}
}

rule "service-account-lookup-v1" {
  data  = "kubernetes_service_account"
  stage = "cleanup"
  why   = "The data source `kubernetes_service_account` is deprecated for its `_v1`, which is the same."

  become "kubernetes_service_account_v1" {}
}

rule "storage-class-lookup-v1" {
  data  = "kubernetes_storage_class"
  stage = "cleanup"
  why   = "The data source `kubernetes_storage_class` is deprecated for its `_v1`, which is the same."

  become "kubernetes_storage_class_v1" {}
}
