module = "terraform-google-modules/kubernetes-engine/google//modules/fleet-membership"
name   = "terraform-google-kubernetes-engine"
since  = "30.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v30.0.md"

rule "membership-location" {
  since = "30.1.0"
  why   = "A membership now states that it is global, which it was already."

  differs = "google_gke_hub_membership.primary.location"
}
