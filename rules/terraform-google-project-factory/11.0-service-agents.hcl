module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,shared_vpc_access}",
]

name  = "terraform-google-project-factory"
since = "11.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v11.0.md"

rule "agent-vpcaccess" {
  since  = "11.2.0"
  why    = "The service agent of Serverless VPC Access now gets a role on the shared network."
  effect = "changes_access"

  advise {
    set         = "{activate,active}_apis"
    when        = (written(old.svpc_host_project_id) || written(old.shared_vpc) || written(old.host_project_id)) && contains(coalesce(old.activate_apis, old.active_apis, []), "vpcaccess.googleapis.com")
    stays_valid = true
    remedy      = "Check that the service agent should get this on the host project. With `shared_vpc_subnets`, other agents' grants may shift to other positions and be replaced, so apply twice."
  }
}
