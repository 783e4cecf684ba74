module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,gsuite_enabled,core_project_factory}",
]

name  = "terraform-google-project-factory"
since = "7.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/CHANGELOG.md"

rule "subnet-checks" {
  since = "7.0.1"
  why   = "The module no longer checks the names of subnets through resources."

  differs = [
    "{,module.project-factory.}null_resource.{shared_vpc_subnet_invalid_name,check_if_shared_vpc_subnets_contains_items_with_invalid_name}",
    "{,module.project-factory.}module.gcloud_{delete,deprivilege,disable}",
  ]
}

rule "no-subnets" {
  since = "7.0.2"
  why   = "An empty list now means no subnets, where a list of one empty text did."

  remove {
    arguments = "shared_vpc_subnets"
    only_if   = is_literal(old.shared_vpc_subnets) && length(old.shared_vpc_subnets) == 1 && contains(old.shared_vpc_subnets, "")
    reason    = "no subnets is the default"
  }
}
