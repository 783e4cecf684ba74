# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

rule "event-endpoints-5" {
  resource = "azurerm_eventgrid_{,system_topic_}event_subscription"
  why      = "The ids of the endpoints have shorter names, and the same meaning."

  rename "eventhub_endpoint_id" {
    to = "eventhub_id"
  }

  rename "hybrid_connection_endpoint_id" {
    to = "hybrid_connection_id"
  }

  rename "service_bus_queue_endpoint_id" {
    to = "service_bus_queue_id"
  }

  rename "service_bus_topic_endpoint_id" {
    to = "service_bus_topic_id"
  }
}

rule "event-function-id-5" {
  resource = "azurerm_eventgrid_{,system_topic_}event_subscription"
  effect   = "none"
  why      = "The provider now checks the form and the letter case of `function_id`."

  advise {
    set      = "azure_function_endpoint.function_id"
    matching = "*/{resourcegroups,microsoft.web,slots,Functions}/*"
    remedy   = "Write it as `/subscriptions/…/resourceGroups/…/providers/Microsoft.Web/sites/APP/functions/NAME`."
  }
}

rule "system-topic-lookup-5" {
  data = "azurerm_eventgrid_system_topic"
  why  = "Two outputs have new names, and the same meaning."

  rename "source_arm_resource_id" {
    to = "source_resource_id"
  }

  rename "metric_arm_resource_id" {
    to = "metric_resource_id"
  }
}

rule "messaging-tls-5" {
  resource = "azurerm_{eventhub,servicebus}_namespace"
  effect   = "none"
  why      = "TLS 1.0 and 1.1 are no longer accepted."

  advise {
    set    = "minimum_tls_version"
    when   = shows(old.minimum_tls_version, "1.0", "1.1")
    remedy = "Check that its clients can use TLS 1.2, and set `1.2`."
  }
}

rule "eventhub-send-disabled" {
  resource = "azurerm_eventhub"
  since    = "5.1.0"
  why      = "A new event hub can no longer start with the status `SendDisabled`. One that exists may have it."
  effect   = "none"

  advise {
    set         = "status"
    when        = shows(old.status, "SendDisabled")
    stays_valid = true
    remedy      = "In a new workspace, create it as `Active` or `Disabled` first."
  }
}

rule "servicebus-lookup-flags-5" {
  data = "azurerm_servicebus_{queue,topic}"
  why  = "Booleans now end in `_enabled`. Their meaning is the same."

  rename "enable_batched_operations" {
    to = "batched_operations_enabled"
  }

  rename "enable_express" {
    to = "express_enabled"
  }

  rename "enable_partitioning" {
    to = "partitioning_enabled"
  }
}

rule "servicebus-subscription-flag-5" {
  data = "azurerm_servicebus_subscription"
  why  = "The output has a new name, and the same meaning."

  rename "enable_batched_operations" {
    to = "batched_operations_enabled"
  }
}

rule "iot-recommendations-5" {
  resource = "azurerm_iot_security_solution"
  why      = "The block has a new name, and the same arguments."

  rename "recommendations_enabled" {
    to = "recommendations"
  }
}
