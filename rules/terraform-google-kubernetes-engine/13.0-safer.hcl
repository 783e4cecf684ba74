module = "terraform-google-modules/kubernetes-engine/google//modules/safer-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "13.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v13.0.md"

rule "safer-kubernetes-provider" {
  why    = "The module no longer configures the `kubernetes` provider for its ConfigMaps."
  effect = "disrupts"

  advise {
    declared    = true
    when        = written(old.stub_domains) || written(old.upstream_nameservers)
    stays_valid = true
    remedy      = "Make sure that the call gets a `kubernetes` provider for this cluster, configured from its outputs `endpoint` and `ca_certificate`. Otherwise the ConfigMaps go to whichever cluster the provider finds."
  }
}

rule "safer-registry-grants" {
  since = "13.1.0"
  why   = "The grants for the registry are now kept by its project."

  moved {
    from      = "module.gke.google_project_iam_member.cluster_service_account-gcr[0]"
    to        = "module.gke.google_project_iam_member.cluster_service_account-gcr[\"${coalesce(old.registry_project_id, "") == "" ? old.project_id : old.registry_project_id}\"]"
    when      = coalesce(old.grant_registry_access, true) && coalesce(old.compute_engine_service_account, "") == ""
    otherwise = "Before the apply, move `cluster_service_account-gcr[0]` and `cluster_service_account-artifact-registry[0]` in the state to the key that is the registry's project. Otherwise the nodes may lose their access to images, until the next apply."
  }

  moved {
    from      = "module.gke.google_project_iam_member.cluster_service_account-artifact-registry[0]"
    to        = "module.gke.google_project_iam_member.cluster_service_account-artifact-registry[\"${coalesce(old.registry_project_id, "") == "" ? old.project_id : old.registry_project_id}\"]"
    when      = coalesce(old.grant_registry_access, true) && coalesce(old.compute_engine_service_account, "") == ""
    otherwise = "Before the apply, move `cluster_service_account-gcr[0]` and `cluster_service_account-artifact-registry[0]` in the state to the key that is the registry's project. Otherwise the nodes may lose their access to images, until the next apply."
  }
}
