module = "terraform-google-modules/project-factory/google//modules/gsuite_enabled"
name   = "terraform-google-project-factory"
since  = "10.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v10.0.md"

rule "gsuite-service-project" {
  why = "`shared_vpc_enabled` is now `enable_shared_vpc_service_project`."

  rename "shared_vpc_enabled" { to = "enable_shared_vpc_service_project" }
}
