module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,gsuite_enabled,core_project_factory}",
]

name  = "terraform-google-project-factory"
since = "13.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v13.0.md"

rule "public-access" {
  since = "13.1.0"
  why   = "The bucket now states that it inherits the prevention of public access, which is the default."

  differs = "{,module.project-factory.}google_storage_bucket.project_bucket.public_access_prevention"
}
