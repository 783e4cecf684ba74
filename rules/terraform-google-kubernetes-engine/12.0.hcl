module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "12.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v12.0.md"

steps = "The module now sets more of what it left to GKE, to GKE's defaults. If you changed such a setting outside Terraform, the plan takes that back, so set its input first."

rule "scripts-12" {
  why = "The scripts that wait for the cluster and prepare `kube-dns` run again, which changes nothing."

  differs = "{,module.gke.}module.gcloud_{wait_for_cluster,delete_default_kube_dns_configmap}"
}

rule "defaults-12" {
  why = "The module now sets node auto-provisioning, vertical autoscaling, notifications and the encryption of secrets to off, as GKE does by default."

  differs = [
    "{,module.gke.}google_container_cluster.primary.{database_encryption,vertical_pod_autoscaling,notification_config}",
    "{,module.gke.}google_container_cluster.primary.cluster_autoscaling.enabled",
  ]
}

rule "gcloud-download" {
  why = "The module downloads `gcloud` only if the environment has `GCLOUD_TF_DOWNLOAD=always`."

  remove {
    arguments = "gcloud_skip_download"
    values    = [true]
    otherwise = "Delete it, and set `GCLOUD_TF_DOWNLOAD=always` where Terraform runs without `gcloud`."
    reason    = "not to download it is the default"
  }
}

rule "artifact-registry" {
  since = "12.2.0"
  why   = "`grant_registry_access` now covers Artifact Registry too."

  differs = "{,module.gke.}google_project_iam_member.cluster_service_account-artifact-registry"
}
