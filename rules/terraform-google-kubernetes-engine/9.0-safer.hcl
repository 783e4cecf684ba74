module = "terraform-google-modules/kubernetes-engine/google//modules/safer-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "9.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v9.0.md"

rule "safer-release-channel" {
  why    = "The cluster now joins the release channel `REGULAR` by default. It also applies `kubernetes_version`, which it ignored."
  effect = "disrupts"

  remove {
    arguments = "kubernetes_version"
    unless    = "latest"
    reason    = "the module always used `latest`"
  }

  pin "kubernetes_version" { value = "latest" }

  pin "release_channel" { value = null }
}

rule "safer-registry-access" {
  why = "The module ignored `grant_registry_access`, and always granted it. That is now the default."

  remove {
    arguments = "grant_registry_access"
    values    = [false]
    reason    = "the access was granted anyway"
  }
}

rule "safer-node-metadata" {
  why    = "Pods now get the metadata server of Workload Identity. The module has no input for that."
  effect = "disrupts"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Give each node pool `node_metadata = \"SECURE\"` to keep it. Otherwise its nodes are created again, and pods lose the credentials of the node."
  }
}
