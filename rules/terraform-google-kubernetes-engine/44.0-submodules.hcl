module = [
  "terraform-google-modules/kubernetes-engine/google//modules/{workload-identity,auth,services,binary-authorization,fleet-membership,fleet-app-operator-permissions}",
  "terraform-google-modules/kubernetes-engine/google//modules/gke-{standard-cluster,autopilot-cluster,node-pool}",
]

name  = "terraform-google-kubernetes-engine"
since = "44.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"
