module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "13.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v13.0.md"

rule "registry-grants" {
  since = "13.1.0"
  why   = "The grants for the registry are now kept by its project."

  moved {
    from      = "google_project_iam_member.cluster_service_account-gcr[0]"
    to        = "google_project_iam_member.cluster_service_account-gcr[\"${coalesce(old.registry_project_id, "") == "" ? old.project_id : old.registry_project_id}\"]"
    when      = old.grant_registry_access && coalesce(old.create_service_account, true)
    otherwise = "Before the apply, move `cluster_service_account-gcr[0]` and `cluster_service_account-artifact-registry[0]` in the state to the key that is the registry's project. Otherwise the nodes may lose their access to images, until the next apply."
  }

  moved {
    from      = "google_project_iam_member.cluster_service_account-artifact-registry[0]"
    to        = "google_project_iam_member.cluster_service_account-artifact-registry[\"${coalesce(old.registry_project_id, "") == "" ? old.project_id : old.registry_project_id}\"]"
    when      = old.grant_registry_access && coalesce(old.create_service_account, true)
    otherwise = "Before the apply, move `cluster_service_account-gcr[0]` and `cluster_service_account-artifact-registry[0]` in the state to the key that is the registry's project. Otherwise the nodes may lose their access to images, until the next apply."
  }
}
