module = "terraform-google-modules/project-factory/google//modules/{svpc_service_project,gsuite_enabled}"
name   = "terraform-google-project-factory"
since  = "11.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v11.0.md"

rule "fixed-bucket-access" {
  why    = "The project's bucket now has uniform access, which switches the ACLs of its objects off. The module has no input for that."
  effect = "changes_access"

  advise {
    set         = "bucket_project"
    when        = old.bucket_project != ""
    stays_valid = true
    remedy      = "Check that nobody reaches the bucket only through an ACL."
  }
}
