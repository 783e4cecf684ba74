module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,gsuite_enabled}",
]

name  = "terraform-google-project-factory"
since = "9.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v9.0.md"

rule "gke-grants" {
  why    = "GKE's grants on the host project move to another nested module. The root module lacks them until release 10, and `gsuite_enabled` for good."
  effect = "changes_access"

  removed {
    from      = "module.project-factory.google_project_iam_member.gke_host_agent"
    when      = coalesce(old.shared_vpc, "") != "" && contains(coalesce(old.activate_apis, []), "container.googleapis.com")
    otherwise = "Before the apply, remove `module.project-factory.google_project_iam_member.gke_host_agent` of this call from the state. Otherwise GKE may lose its access to the host project."
  }

  removed {
    from      = "module.project-factory.google_compute_subnetwork_iam_member.gke_shared_vpc_subnets"
    when      = coalesce(old.shared_vpc, "") != "" && contains(coalesce(old.activate_apis, []), "container.googleapis.com") && written(old.shared_vpc_subnets)
    otherwise = "Before the apply, remove `module.project-factory.google_compute_subnetwork_iam_member.gke_shared_vpc_subnets` of this call from the state. Otherwise GKE may lose its access to the host project."
  }

  advise {
    set         = "shared_vpc"
    when        = coalesce(old.shared_vpc, "") != "" && contains(coalesce(old.activate_apis, []), "container.googleapis.com") && !(written(old.shared_vpc_subnets) && length(old.shared_vpc_subnets) > 0)
    stays_valid = true
    remedy      = "The apply takes `compute.networkUser` on the host project from GKE's service agent, and may take it from the project's service account. Grant it to both yourself first, and apply twice."
  }
}
