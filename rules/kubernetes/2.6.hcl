# Checked against the schema of 3.1.0.
provider = "hashicorp/kubernetes"
since    = "2.6.0"
guide    = "https://github.com/hashicorp/terraform-provider-kubernetes/blob/v2.6.0/CHANGELOG.md"

rule "manifest-experiment" {
  provider_block = true
  stage          = "cleanup"
  why            = "`kubernetes_manifest` is no longer an experiment, and needs no switch."

  remove {
    arguments = "experiments"
    only_if   = old.experiments.manifest_resource
    reason    = "`kubernetes_manifest` is on by default"
  }
}
