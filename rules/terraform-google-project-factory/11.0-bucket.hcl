module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/core_project_factory",
]

name  = "terraform-google-project-factory"
since = "11.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v11.0.md"

rule "bucket-access" {
  why    = "The project's bucket now has uniform access by default, which switches the ACLs of its objects off."
  effect = "changes_access"

  pin "bucket_ula" {
    value = false
    when  = written(old.bucket_project)
  }
}
