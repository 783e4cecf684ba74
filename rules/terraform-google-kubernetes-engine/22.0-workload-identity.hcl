module = "terraform-google-modules/kubernetes-engine/google//modules/workload-identity"
name   = "terraform-google-kubernetes-engine"
since  = "22.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "account-display-name" {
  why = "The service account's display name now has the project in it."

  differs = "google_service_account.cluster_service_account.display_name"
}
