module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,shared_vpc_access}",
]

name  = "terraform-google-project-factory"
since = "12.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/CHANGELOG.md"

rule "subnet-order" {
  why    = "The service agents' grants now follow the order of `shared_vpc_subnets`, where they were sorted."
  effect = "changes_access"

  advise {
    set         = "shared_vpc_subnets"
    when        = length(old.shared_vpc_subnets) > 1 && (contains(coalesce(old.activate_apis, old.active_apis, []), "container.googleapis.com") || contains(coalesce(old.activate_apis, old.active_apis, []), "dataproc.googleapis.com") || contains(coalesce(old.activate_apis, old.active_apis, []), "dataflow.googleapis.com") || contains(coalesce(old.activate_apis, old.active_apis, []), "composer.googleapis.com") || contains(coalesce(old.activate_apis, old.active_apis, []), "vpcaccess.googleapis.com"))
    stays_valid = true
    remedy      = "If this list is not sorted, the grants shift to other positions and are replaced. One may be lost on the way, so apply twice."
  }
}
