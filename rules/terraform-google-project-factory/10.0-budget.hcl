module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,gsuite_enabled,budget}",
]

name  = "terraform-google-project-factory"
since = "10.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v10.0.md"

rule "budget-projects" {
  since = "10.2.0"
  why   = "A budget now names its projects by number, as the service does, and has no rule for updates unless something gets them."

  differs = "{,module.budget.}google_billing_budget.budget.{budget_filter.projects,all_updates_rule}"
}
