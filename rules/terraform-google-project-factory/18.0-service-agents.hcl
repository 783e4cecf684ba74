module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,shared_vpc_access}",
]

name  = "terraform-google-project-factory"
since = "18.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/CHANGELOG.md"

rule "agent-run" {
  since  = "18.1.0"
  why    = "The service agent of Cloud Run now gets a role on the shared network."
  effect = "changes_access"

  advise {
    set         = "{activate,active}_apis"
    when        = (written(old.svpc_host_project_id) || written(old.shared_vpc) || written(old.host_project_id)) && contains(coalesce(old.activate_apis, old.active_apis, []), "run.googleapis.com")
    stays_valid = true
    remedy      = "Check that the service agent should get this on the host project. With `shared_vpc_subnets`, other agents' grants may shift to other positions and be replaced, so apply twice."
  }
}

rule "agent-aiplatform" {
  since  = "18.2.0"
  why    = "The service agents of Vertex AI and Cloud Build now get a role on the shared network."
  effect = "changes_access"

  advise {
    set         = "{activate,active}_apis"
    when        = (written(old.svpc_host_project_id) || written(old.shared_vpc) || written(old.host_project_id)) && (contains(coalesce(old.activate_apis, old.active_apis, []), "aiplatform.googleapis.com") || contains(coalesce(old.activate_apis, old.active_apis, []), "cloudbuild.googleapis.com"))
    stays_valid = true
    remedy      = "Check that the service agent should get this on the host project. With `shared_vpc_subnets`, other agents' grants may shift to other positions and be replaced, so apply twice."
  }
}
