module = "terraform-google-modules/kubernetes-engine/google//modules/fleet-app-operator-permissions"
name   = "terraform-google-kubernetes-engine"
since  = "38.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v38.0.md"

rule "fleet-scope-members" {
  why = "The module now grants its role on the scope to each member, and no longer owns the binding."

  removed {
    from      = "google_gke_hub_scope_iam_binding.resource_level_scope_permissions"
    otherwise = "Before the apply, remove `google_gke_hub_scope_iam_binding.resource_level_scope_permissions` of this call from the state. Otherwise its members may lose the role, until the next apply."
  }

  differs = "google_gke_hub_scope_iam_member.resource_level_scope_permissions"
}
