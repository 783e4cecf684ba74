module = "terraform-google-modules/kubernetes-engine/google//modules/gke-{standard-cluster,autopilot-cluster,node-pool}"
name   = "terraform-google-kubernetes-engine"
since  = "39.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v39.0.md"

rule "project-id" {
  why = "`project` is now `project_id`."

  rename "project" { to = "project_id" }
}
