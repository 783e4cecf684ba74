module = "terraform-google-modules/project-factory/google//modules/core_project_factory"
name   = "terraform-google-project-factory"
since  = "9.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v9.0.md"

rule "core-service-project" {
  since = "9.2.0"
  why   = "`shared_vpc_enabled` is now `enable_shared_vpc_service_project`."

  rename "shared_vpc_enabled" { to = "enable_shared_vpc_service_project" }
}
