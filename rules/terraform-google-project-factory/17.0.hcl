module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,gsuite_enabled,core_project_factory}",
]

name  = "terraform-google-project-factory"
since = "17.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v17.0.md"

steps = "To delete or replace the project from now on, first apply `deletion_policy = \"DELETE\"`."

rule "deletion-policy" {
  why = "The project is now protected from deletion by default, as in version 6 of the provider."

  differs = "{,module.project-factory.}google_project.main.deletion_policy"
}
