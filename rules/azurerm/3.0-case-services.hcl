# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.0.0"

rule "app-service-certificate-order-case" {
  resource = "azurerm_app_service_certificate_order"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "product_type"
    values = ["Standard", "WildCard"]
  }
}

rule "app-service-case" {
  resource = "azurerm_app_service{,_slot}"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "site_config.dotnet_framework_version"
    values = ["v2.0", "v4.0", "v5.0", "v6.0"]
  }

  respell {
    paths  = "site_config.java_container"
    values = ["JAVA", "JETTY", "TOMCAT"]
  }

  respell {
    paths  = "site_config.managed_pipeline_mode"
    values = ["Classic", "Integrated"]
  }
}

rule "automation-runbook-case" {
  resource = "azurerm_automation_runbook"
  why      = "These values are now case-sensitive."

  respell {
    paths = "runbook_type"
    values = [
      "Graph", "GraphPowerShell", "GraphPowerShellWorkflow", "PowerShell", "Python2", "Python3",
      "PowerShellWorkflow", "Script",
    ]
  }
}

rule "automation-schedule-case" {
  resource = "azurerm_automation_schedule"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "frequency"
    values = ["Day", "Hour", "Month", "OneTime", "Week"]
  }

  respell {
    paths  = ["monthly_occurrence.day", "week_days"]
    values = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
  }
}

rule "container-group-case" {
  resource = "azurerm_container_group"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "ip_address_type"
    values = ["Public", "Private", "None"]
  }

  respell {
    paths  = "os_type"
    values = ["Windows", "Linux"]
  }

  respell {
    paths  = "restart_policy"
    values = ["Always", "Never", "OnFailure"]
  }
}

rule "container-registry-case" {
  resource = "azurerm_container_registry"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "sku"
    values = ["Basic", "Standard", "Premium"]
  }
}

rule "eventhub-case" {
  resource = "azurerm_eventhub"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "capture_description.encoding"
    values = ["Avro", "AvroDeflate"]
  }
}

rule "eventhub-namespace-case" {
  resource = "azurerm_eventhub_namespace"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "sku"
    values = ["Basic", "Standard", "Premium"]
  }
}

rule "function-app-case" {
  resource = "azurerm_function_app{,_slot}"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "site_config.dotnet_framework_version"
    values = ["v4.0", "v5.0", "v6.0"]
  }
}

rule "image-case" {
  resource = "azurerm_image"
  why      = "These values are now case-sensitive."

  respell {
    paths  = ["data_disk.caching", "os_disk.caching"]
    values = ["None", "ReadOnly", "ReadWrite"]
  }

  respell {
    paths  = "os_disk.os_state"
    values = ["Generalized", "Specialized"]
  }

  respell {
    paths  = "os_disk.os_type"
    values = ["Linux", "Windows"]
  }
}

rule "iotcentral-application-case" {
  resource = "azurerm_iotcentral_application"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "sku"
    values = ["ST1", "ST2", "ST0"]
  }
}

rule "iothub-case" {
  resource = "azurerm_iothub"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "endpoint.encoding"
    values = ["Avro", "AvroDeflate", "JSON"]
  }
}

rule "kubernetes-cluster-case" {
  resource = "azurerm_kubernetes_cluster"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "network_profile.load_balancer_sku"
    values = ["basic", "standard"]
  }
}

rule "log-analytics-datasource-windows-event-case" {
  resource = "azurerm_log_analytics_datasource_windows_event"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "event_types"
    values = ["Error", "Warning", "Information"]
  }
}

rule "log-analytics-workspace-case" {
  resource = "azurerm_log_analytics_workspace"
  why      = "These values are now case-sensitive."

  respell {
    paths = "sku"
    values = [
      "Free", "PerGB2018", "PerNode", "Premium", "Standalone", "Standard", "CapacityReservation", "Unlimited",
    ]
  }
}

rule "logic-app-integration-account-batch-configuration-case" {
  resource = "azurerm_logic_app_integration_account_batch_configuration"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "release_criteria.recurrence.frequency"
    values = ["Day", "Hour", "Minute", "Month", "NotSpecified", "Second", "Week", "Year"]
  }

  respell {
    paths = [
      "release_criteria.recurrence.schedule.monthly.weekday",
      "release_criteria.recurrence.schedule.week_days",
    ]
    values = ["Friday", "Monday", "Saturday", "Sunday", "Thursday", "Tuesday", "Wednesday"]
  }
}

rule "logic-app-standard-case" {
  resource = "azurerm_logic_app_standard"
  why      = "These values are now case-sensitive."

  respell {
    paths = "connection_string.type"
    values = [
      "ApiHub", "Custom", "DocDb", "EventHub", "MySql", "NotificationHub", "PostgreSQL", "RedisCache", "ServiceBus",
      "SQLAzure", "SQLServer",
    ]
  }

  respell {
    paths  = "site_config.dotnet_framework_version"
    values = ["v4.0", "v5.0", "v6.0"]
  }
}

rule "managed-disk-case" {
  resource = "azurerm_managed_disk"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "os_type"
    values = ["Windows", "Linux"]
  }
}

rule "media-services-account-case" {
  resource = "azurerm_media_services_account"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "key_delivery_access_control.default_action"
    values = ["Deny", "Allow"]
  }

  respell {
    paths  = "storage_authentication_type"
    values = ["System", "ManagedIdentity"]
  }
}

rule "monitor-autoscale-setting-case" {
  resource = "azurerm_monitor_autoscale_setting"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "profile.recurrence.days"
    values = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
  }

  respell {
    paths  = "profile.rule.metric_trigger.operator"
    values = ["Equals", "GreaterThan", "GreaterThanOrEqual", "LessThan", "LessThanOrEqual", "NotEquals"]
  }

  respell {
    paths  = "profile.rule.metric_trigger.statistic"
    values = ["Average", "Max", "Min", "Sum"]
  }

  respell {
    paths  = "profile.rule.metric_trigger.time_aggregation"
    values = ["Average", "Count", "Maximum", "Minimum", "Total", "Last"]
  }

  respell {
    paths  = "profile.rule.scale_action.direction"
    values = ["Decrease", "Increase"]
  }

  respell {
    paths  = "profile.rule.scale_action.type"
    values = ["ChangeCount", "ExactCount", "PercentChangeCount", "ServiceAllowedNextValue"]
  }
}

rule "notification-hub-namespace-case" {
  resource = "azurerm_notification_hub_namespace"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "namespace_type"
    values = ["Messaging", "NotificationHub"]
  }
}

rule "policy-definition-case" {
  resource = "azurerm_policy_definition"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "policy_type"
    values = ["BuiltIn", "Custom", "NotSpecified", "Static"]
  }
}

rule "security-center-automation-case" {
  resource = "azurerm_security_center_automation"
  why      = "These values are now case-sensitive."

  respell {
    paths = "source.rule_set.rule.operator"
    values = [
      "Contains", "EndsWith", "Equals", "GreaterThan", "GreaterThanOrEqualTo", "LesserThan", "LesserThanOrEqualTo",
      "NotEquals", "StartsWith",
    ]
  }

  respell {
    paths  = "source.rule_set.rule.property_type"
    values = ["Integer", "String", "Boolean", "Number"]
  }
}

rule "servicebus-namespace-case" {
  resource = "azurerm_servicebus_namespace"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "sku"
    values = ["Basic", "Standard", "Premium"]
  }
}

rule "servicebus-subscription-rule-case" {
  resource = "azurerm_servicebus_subscription_rule"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "filter_type"
    values = ["SqlFilter", "CorrelationFilter"]
  }
}

rule "servicebus-topic-case" {
  resource = "azurerm_servicebus_topic"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "status"
    values = ["Active", "Disabled"]
  }
}

rule "snapshot-case" {
  resource = "azurerm_snapshot"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "create_option"
    values = ["Copy", "Import"]
  }
}

rule "template-deployment-case" {
  resource = "azurerm_template_deployment"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "deployment_mode"
    values = ["Complete", "Incremental"]
  }
}

rule "virtual-machine-case" {
  resource = "azurerm_virtual_machine"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "license_type"
    values = ["Windows_Client", "Windows_Server"]
  }

  respell {
    paths  = "os_profile_windows_config.winrm.protocol"
    values = ["HTTP", "HTTPS"]
  }

  respell {
    paths  = "storage_data_disk.managed_disk_type"
    values = ["Premium_LRS", "Standard_LRS", "StandardSSD_LRS", "UltraSSD_LRS"]
  }

  respell {
    paths  = "storage_os_disk.managed_disk_type"
    values = ["Premium_LRS", "Standard_LRS", "StandardSSD_LRS"]
  }

  respell {
    paths  = "storage_os_disk.os_type"
    values = ["Linux", "Windows"]
  }
}

rule "virtual-machine-data-disk-attachment-case" {
  resource = "azurerm_virtual_machine_data_disk_attachment"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "caching"
    values = ["None", "ReadOnly", "ReadWrite"]
  }

  respell {
    paths  = "create_option"
    values = ["Attach", "Empty"]
  }
}

rule "virtual-machine-scale-set-case" {
  resource = "azurerm_virtual_machine_scale_set"
  why      = "These values are now case-sensitive."

  respell {
    paths  = "license_type"
    values = ["Windows_Client", "Windows_Server"]
  }

  respell {
    paths  = "priority"
    values = ["Low", "Regular"]
  }

  respell {
    paths  = ["storage_profile_data_disk.managed_disk_type", "storage_profile_os_disk.managed_disk_type"]
    values = ["Premium_LRS", "Standard_LRS", "StandardSSD_LRS"]
  }

  respell {
    paths  = "upgrade_policy_mode"
    values = ["Automatic", "Manual", "Rolling"]
  }
}
