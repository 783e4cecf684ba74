module = "terraform-google-modules/project-factory/google//modules/shared_vpc_access"
name   = "terraform-google-project-factory"
since  = "10.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v10.0.md"

rule "access-enabled" {
  why = "The module now needs `enable_shared_vpc_service_project`, and grants nothing on the project without it."

  fill "enable_shared_vpc_service_project" { value = true }
}
