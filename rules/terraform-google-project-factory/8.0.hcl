module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,gsuite_enabled,core_project_factory}",
]

name  = "terraform-google-project-factory"
since = "8.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v8.0.md"

rule "bucket-versioning" {
  since = "8.1.0"
  why   = "The bucket now states that it keeps no versions, which is the default."

  differs = [
    "{,module.project-factory.}google_storage_bucket.project_bucket.versioning",
    "{,module.project-factory.}module.gcloud_{delete,deprivilege,disable}",
  ]
}
