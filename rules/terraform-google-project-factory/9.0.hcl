module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,gsuite_enabled,core_project_factory}",
]

name  = "terraform-google-project-factory"
since = "9.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v9.0.md"

rule "no-python" {
  since = "9.2.0"
  why   = "The module no longer checks its preconditions with a Python script."

  remove {
    arguments = ["python_interpreter_path", "pip_executable_path"]
    reason    = "only that script used it"
  }

  differs = "{,module.project-factory.}null_resource.preconditions"
}

rule "no-gcloud" {
  since = "9.2.1"
  why   = "The module no longer runs `gcloud`."

  remove {
    arguments = ["skip_gcloud_download", "use_tf_google_credentials_env_var"]
    reason    = "only `gcloud` needed it"
  }

  differs = "{,module.project-factory.}module.gcloud_{delete,deprivilege,disable}"
}

rule "default-accounts" {
  since  = "9.2.1"
  why    = "The provider now disables, deletes or deprivileges the default service accounts. It does so once more, and to App Engine's too, which the script left alone."
  effect = "changes_access"

  advise {
    declared    = true
    when        = lower(coalesce(old.default_service_account, "disable")) != "keep"
    stays_valid = true
    remedy      = "If the project uses App Engine's default account, as Cloud Functions may, or has switched Compute Engine's on again, set `default_service_account = \"keep\"` and go on to release 10."
  }

  differs = "{,module.project-factory.}google_project_default_service_accounts.default_service_accounts"
}
