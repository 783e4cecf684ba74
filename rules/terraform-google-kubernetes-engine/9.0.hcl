module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "9.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v9.0.md"

rule "add-ons-9" {
  why = "The module now lists more add-ons, and leaves them off."

  differs = "{,module.gke.}google_container_cluster.primary.addons_config.{kalm_config,config_connector_config,gce_persistent_disk_csi_driver_config}"
}

rule "scripts" {
  since = "9.4.0"
  why   = "The scripts that wait for the cluster and prepare `kube-dns` now run through the `gcloud` module. Running them again changes nothing."

  differs = [
    "{,module.gke.}null_resource.{wait_for_cluster,delete_default_kube_dns_configmap}",
    "{,module.gke.}module.gcloud_{wait_for_cluster,delete_default_kube_dns_configmap}",
  ]
}
