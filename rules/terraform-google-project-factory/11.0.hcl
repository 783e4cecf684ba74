module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,gsuite_enabled,core_project_factory}",
]

name  = "terraform-google-project-factory"
since = "11.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v11.0.md"

rule "credentials" {
  why = "The module has run no scripts since 10, so it needs no credentials of its own. `impersonate_service_account` also enabled an API."

  remove {
    arguments = "credentials_path"
    reason    = "it had no effect"
  }

  remove {
    arguments = "impersonate_service_account"
    only_if   = old.impersonate_service_account == "" || contains(coalesce(old.activate_apis, []), "iamcredentials.googleapis.com")
    otherwise = "Delete it. If it is not empty, add `iamcredentials.googleapis.com` to `activate_apis`, or the apply disables that API."
    reason    = "it had no other effect than an API that the call has, or none"
  }
}
