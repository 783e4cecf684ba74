module = [
  "terraform-google-modules/project-factory/google",
  "terraform-google-modules/project-factory/google//modules/{shared_vpc,svpc_service_project,gsuite_enabled,budget}",
]

name  = "terraform-google-project-factory"
since = "12.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/CHANGELOG.md"

rule "spend-basis" {
  why = "A budget's alerts now state that they go by the current spend, which is the default."

  differs = "{,module.budget.}google_billing_budget.budget.{threshold_rules.spend_basis,budget_filter.labels}"
}
