module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,shared_vpc_access}",
]

name  = "terraform-google-project-factory"
since = "14.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/CHANGELOG.md"

rule "agent-datastream" {
  since  = "14.2.0"
  why    = "The service agent of Datastream now gets a role on the shared network."
  effect = "changes_access"

  advise {
    set         = "{activate,active}_apis"
    when        = (written(old.svpc_host_project_id) || written(old.shared_vpc) || written(old.host_project_id)) && contains(coalesce(old.activate_apis, old.active_apis, []), "datastream.googleapis.com")
    stays_valid = true
    remedy      = "Check that the service agent should get this on the host project. With `shared_vpc_subnets`, other agents' grants may shift to other positions and be replaced, so apply twice."
  }
}

rule "apis-agent" {
  since = "14.2.1"
  why   = "With GKE, the Google APIs agent gets the network role on the subnets from a second resource. A service project of this module had it already."

  differs = "module.shared_vpc_access.google_compute_subnetwork_iam_member.cloudservices_shared_vpc_subnet_users"
}

rule "agent-notebooks" {
  since  = "14.5.0"
  why    = "The service agents of Notebooks and Network Connectivity now get a role on the shared network."
  effect = "changes_access"

  advise {
    set         = "{activate,active}_apis"
    when        = (written(old.svpc_host_project_id) || written(old.shared_vpc) || written(old.host_project_id)) && (contains(coalesce(old.activate_apis, old.active_apis, []), "notebooks.googleapis.com") || contains(coalesce(old.activate_apis, old.active_apis, []), "networkconnectivity.googleapis.com"))
    stays_valid = true
    remedy      = "Check that the service agent should get this on the host project. With `shared_vpc_subnets`, other agents' grants may shift to other positions and be replaced, so apply twice."
  }
}
