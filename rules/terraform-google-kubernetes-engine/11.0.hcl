module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "11.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v11.0.md"

steps = "The module now sets more of what it left to GKE, to GKE's defaults. If you changed such a setting outside Terraform, the plan takes that back, so set its input first."

rule "scripts-11" {
  why = "The scripts that wait for the cluster and prepare `kube-dns` run again, which changes nothing."

  differs = "{,module.gke.}module.gcloud_{wait_for_cluster,delete_default_kube_dns_configmap}"
}

rule "beta-snat" {
  since = "11.1.0"
  why   = "The module now sets source NAT to on, as GKE does by default."

  differs = "{,module.gke.}google_container_cluster.primary.default_snat_status"
}
