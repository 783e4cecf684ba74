module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,gsuite_enabled,core_project_factory}",
]

name  = "terraform-google-project-factory"
since = "15.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v15.0.md"

rule "existing-account" {
  since = "15.0.1"
  why   = "Creating the service account no longer fails if it exists."

  differs = "{,module.project-factory.}google_service_account.default_service_account.create_ignore_already_exists"
}
