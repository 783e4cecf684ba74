module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "15.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "scripts-15" {
  why = "The scripts that wait for the cluster and prepare `kube-dns` run again, which changes nothing."

  differs = "{,module.gke.}module.gcloud_{wait_for_cluster,delete_default_kube_dns_configmap}"
}
