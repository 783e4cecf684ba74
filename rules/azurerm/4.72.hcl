# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.72.0"

rule "aks-log-files" {
  resource = ["azurerm_kubernetes_cluster", "azurerm_kubernetes_cluster_node_pool"]
  stage    = "cleanup"
  why      = "The argument always counted files, and now says so."

  rename "default_node_pool.kubelet_config.container_log_max_line" {
    to = "container_log_max_files"
  }

  rename "kubelet_config.container_log_max_line" {
    to = "container_log_max_files"
  }
}

rule "frontdoor-tls" {
  resource = "azurerm_cdn_frontdoor_custom_domain"
  stage    = "cleanup"
  why      = "The argument has a new name, and the same meaning."

  rename "tls.minimum_tls_version" {
    to = "minimum_version"
  }
}
