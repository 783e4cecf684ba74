# Checked against the schemas and the source of 2.38.0 and 3.1.0.
provider = "hashicorp/kubernetes"
since    = "2.16.0"
guide    = "https://github.com/hashicorp/terraform-provider-kubernetes/blob/v2.16.0/CHANGELOG.md"

rule "default-secret-name" {
  resource = "kubernetes_{default_service_account,default_service_account_v1,service_account,service_account_v1}"
  data     = "kubernetes_{service_account,service_account_v1}"
  stage    = "cleanup"
  why      = "From 1.24 on, Kubernetes makes no token for a service account, and `default_secret_name` is empty."

  gone {
    paths  = "default_secret_name"
    remedy = "Declare a `kubernetes_secret_v1` of the type `kubernetes.io/service-account-token` for the account, and read that."
  }
}
