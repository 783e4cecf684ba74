module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/svpc_service_project",
]

name  = "terraform-google-project-factory"
since = "13.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v13.0.md"

rule "own-network-role" {
  why    = "Switching the network role off now takes it from the project's own accounts and group too, not only from service agents."
  effect = "changes_access"

  advise {
    set         = "grant_network_role"
    when        = !old.grant_network_role
    stays_valid = true
    remedy      = "Grant `compute.networkUser` yourself to the project's service account, its Google APIs agent and its group, and remove the module's grants from the state."
  }
}
