module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,shared_vpc_access}",
]

name  = "terraform-google-project-factory"
since = "13.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v13.0.md"

rule "network-role" {
  why = "`grant_services_network_role` is now `grant_network_role`."

  rename "grant_services_network_role" { to = "grant_network_role" }
}
