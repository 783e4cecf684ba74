# Checked against the schemas and the source of 1.13.3 and 2.38.0.
provider = "hashicorp/kubernetes"
since    = "2.9.0"
guide    = "https://github.com/hashicorp/terraform-provider-kubernetes/blob/v2.9.0/CHANGELOG.md"

rule "inline-csi-volume" {
  resource = "kubernetes_{cron_job,daemonset,deployment,job,pod,replication_controller,stateful_set}"
  data     = "kubernetes_pod"
  why      = <<-TEXT
    A pod's `csi` volume now reaches the cluster, as an ephemeral volume. Before, it took a persistent volume's
    arguments and was left out.
  TEXT

  gone {
    paths  = "{spec,spec.template.spec,spec.job_template.spec.template.spec}.volume.csi.{controller_expand_secret_ref,controller_publish_secret_ref,node_publish_secret_ref.namespace,node_stage_secret_ref,volume_handle}"
    remedy = "For an existing disk, use a `kubernetes_persistent_volume_v1` and a claim. For an ephemeral volume, delete this."
  }
}
