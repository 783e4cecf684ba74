module = "terraform-google-modules/kubernetes-engine/google//modules/gke-node-pool"
name   = "terraform-google-kubernetes-engine"
since  = "42.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "additional-networks" {
  why       = "The additional networks of a node pool are now lists."
  inside    = "network_config"
  otherwise = "Put `additional_node_network_configs` and `additional_pod_network_configs` in a list each."

  rename "additional_node_network_configs" {
    to    = "additional_node_network_configs"
    value = [old]
  }

  rename "additional_pod_network_configs" {
    to    = "additional_pod_network_configs"
    value = [old]
  }
}
