module = "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster"
name   = "terraform-google-kubernetes-engine"
since  = "26.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v26.0.md"

rule "autopilot-vertical-scaling" {
  why = "Vertical autoscaling is now on by default, as it always is in Autopilot."

  differs = [
    "var.enable_vertical_pod_autoscaling",
    "google_container_cluster.primary.vertical_pod_autoscaling",
  ]
}
