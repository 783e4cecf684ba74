module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,gsuite_enabled,core_project_factory}",
]

name  = "terraform-google-project-factory"
since = "10.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v10.0.md"

steps = "From 10.2.2 on, the module attaches a project to a Shared VPC through the provider `google-beta`. If you use that, give it the same credentials and settings as `google`."

rule "restore-policy" {
  why = "A failure to restore the default service accounts no longer stops a destroy."

  differs = "{,module.project-factory.}google_project_default_service_accounts.default_service_accounts.restore_policy"
}
