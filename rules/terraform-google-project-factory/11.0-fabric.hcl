module = "terraform-google-modules/project-factory/google//modules/fabric-project"
name   = "terraform-google-project-factory"
since  = "11.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v11.0.md"

rule "fabric-project-id" {
  since = "11.1.0"
  why   = "The output `project_id` now comes from the id of the project, and has the same value."

  differs = "output.project_id"
}
