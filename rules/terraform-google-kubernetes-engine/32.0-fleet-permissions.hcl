module = "terraform-google-modules/kubernetes-engine/google//modules/fleet-app-operator-permissions"
name   = "terraform-google-kubernetes-engine"
since  = "32.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "fleet-project-members" {
  since = "32.0.1"
  why   = "The module now grants its roles on the project to each member, and no longer owns the bindings."

  removed {
    from      = "google_project_iam_binding.log_view_permissions"
    otherwise = "Before the apply, remove `google_project_iam_binding.log_view_permissions` of this call from the state. Otherwise its members may lose the role, until the next apply."
  }

  removed {
    from      = "google_project_iam_binding.project_level_scope_permissions"
    otherwise = "Before the apply, remove `google_project_iam_binding.project_level_scope_permissions` of this call from the state. Otherwise its members may lose the role, until the next apply."
  }

  differs = "google_project_iam_member.{log_view,project_level_scope}_permissions"
}
