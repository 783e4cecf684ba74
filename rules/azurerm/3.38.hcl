# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.38.0"

rule "kafka-management-node" {
  resource = "azurerm_hdinsight_kafka_cluster"
  stage    = "cleanup"
  why      = "`kafka_management_node` is deprecated where there is no REST proxy."

  advise {
    set     = "roles.kafka_management_node"
    outcome = "note"
    remedy  = "Delete the block unless the cluster has a `rest_proxy`."
  }
}
