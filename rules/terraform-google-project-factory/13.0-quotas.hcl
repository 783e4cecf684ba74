module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{gsuite_enabled,quota_manager}",
]

name  = "terraform-google-project-factory"
since = "13.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v13.0.md"

rule "quota-dimensions" {
  why       = "A quota now needs `dimensions`."
  inside    = "consumer_quotas.*"
  otherwise = "Add `dimensions = {}` to each quota."

  fill "dimensions" { value = {} }
}
