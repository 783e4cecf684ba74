module = "terraform-google-modules/project-factory/google"
name   = "terraform-google-project-factory"
since  = "10.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v10.0.md"

rule "host-project" {
  why = "`shared_vpc` is now `svpc_host_project_id`."

  rename "shared_vpc" { to = "svpc_host_project_id" }
}

rule "root-agents" {
  why    = "The service agents of GKE, Dataproc and Dataflow now get roles on the shared network."
  effect = "changes_access"

  advise {
    set         = "activate_apis"
    when        = written(old.svpc_host_project_id) && (contains(coalesce(old.activate_apis, []), "container.googleapis.com") || contains(coalesce(old.activate_apis, []), "dataproc.googleapis.com") || contains(coalesce(old.activate_apis, []), "dataflow.googleapis.com"))
    stays_valid = true
    remedy      = "Check that they should get these on the host project. GKE had them before release 9."
  }
}
