module = "terraform-google-modules/network/google//modules/fabric-net-svpc-access"
name   = "terraform-google-network"
since  = "4.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "service-project-addresses" {
  why = "Service projects are now kept by their id, and need no count."

  moved {
    over      = old.service_project_ids
    from      = "google_compute_shared_vpc_service_project.projects[${key}]"
    to        = "google_compute_shared_vpc_service_project.projects[\"${item}\"]"
    otherwise = "Before the apply, move each `google_compute_shared_vpc_service_project.projects[POSITION]` in the state to `[\"PROJECT\"]`. Otherwise the projects are detached from the host."
  }

  remove {
    arguments = "service_project_num"
    only_if   = old.service_project_num == length(old.service_project_ids)
    otherwise = "Delete it. The module now attaches every project in `service_project_ids`."
    reason    = "the module counts the ids"
  }
}
