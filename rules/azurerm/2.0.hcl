# Written from the provider's source at 1.44.0 and 2.0.0, and checked with builds of 1.44.0 and 2.99.0.
provider = "hashicorp/azurerm"
since    = "2.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/azurerm/2.99.0/docs/guides/2.0-upgrade-guide"

steps = [
  "Apply once with 1.44, so that the state has the arguments that replace the deprecated ones.",
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
  "Stop if the plan replaces anything. A resource with no `tags` in the code now loses those that it has, and creating one that exists in Azure now fails.",
]

rule "features-block" {
  provider_block = true
  effect         = "none"
  why            = "The provider now needs a `features` block."

  fill "features" {
    when = written(old.subscription_id) || written(old.client_id) || written(old.tenant_id) || written(old.environment)

    write {
      features {}
    }
  }

  # A block with no such settings may only stand for one that a caller passes in, so it shows nothing.
  pin "features" {
    when = !written(old.alias)

    write {
      features {}
    }
  }
}

rule "client-config-principal" {
  data   = "azurerm_client_config"
  effect = "none"
  why    = "`client_id` and `object_id` have replaced the outputs for a service principal."
  risk   = "The old outputs were empty where a user signed in. The new ones name whoever runs Terraform."

  redirect "service_principal_application_id" {
    to = new.client_id
  }

  redirect "service_principal_object_id" {
    to = new.object_id
  }
}

rule "unused-location" {
  resource = [
    "azurerm_eventhub{,_authorization_rule,_consumer_group,_namespace_authorization_rule}",
    "azurerm_lb_{backend_address_pool,nat_pool,nat_rule,probe,rule}",
    "azurerm_servicebus_{queue,subscription,topic}",
  ]
  why = "These lie where their parent does, so `location` had no effect."

  remove {
    arguments = "location"
  }
}

rule "unused-messaging-settings" {
  resource = ["azurerm_eventhub_namespace", "azurerm_servicebus_{subscription,topic}"]
  why      = "Azure decides these itself, and the provider did not send them or need them."

  remove {
    arguments = [
      "kafka_enabled",
      "dead_lettering_on_filter_evaluation_exceptions",
      "enable_filtering_messages_before_publishing",
    ]
  }
}

rule "queue-ordering" {
  resource = "azurerm_servicebus_queue"
  why      = "Only a topic has `support_ordering`. The provider did not send it for a queue."

  remove {
    arguments = "support_ordering"
  }
}

rule "hub-sku-tier" {
  resource = "azurerm_iothub{,_dps}"
  why      = "The tier follows from the name of the SKU."

  remove {
    arguments = "sku.tier"
  }
}

rule "sku-block" {
  resource = "azurerm_{automation_account,key_vault,notification_hub_namespace,relay_namespace}"
  why      = "The `sku` block is now `sku_name`."

  rewrite {
    takes = "sku"

    write {
      sku_name = old.sku.name
    }
  }

  redirect "sku.*.name" {
    to = new.sku_name
  }

  keeps {
    equal = lower(coalesce(old.sku.name, old.sku_name)) == lower(new.sku_name)
  }
}

rule "sku-block-with-tier" {
  resource = "azurerm_{cognitive_account,devspace_controller}"
  why      = "The `sku` block is now `sku_name`."

  rewrite {
    takes  = "sku"
    drops  = "sku.tier"
    reason = "that follows from the name"

    write {
      sku_name = old.sku.name
    }
  }

  redirect "sku.*.name" {
    to = new.sku_name
  }

  keeps {
    equal = coalesce(old.sku.name, old.sku_name) == new.sku_name
  }
}

rule "sku-block-lookup" {
  data = "azurerm_key_vault"
  why  = "The `sku` block is now `sku_name`."

  redirect "sku.*.name" {
    to = new.sku_name
  }
}

rule "api-management-sku-block" {
  resource = "azurerm_api_management"
  why      = "The `sku` block is now `sku_name`, which has the name and the capacity."

  rewrite {
    takes     = "sku"
    only_if   = old.sku.capacity != null
    otherwise = "Set `sku_name` to the name, an underscore and the capacity that is in the state."

    write {
      sku_name = "${old.sku.name}_${old.sku.capacity}"
    }
  }

  keeps {
    when  = old.sku.name != null
    equal = "${old.sku.name}_${old.sku.capacity}" == new.sku_name
  }
}

rule "api-management-protocols" {
  resource = "azurerm_api_management"
  why      = "The `disable_` flags of `security` are gone. In spite of their names, true switched a protocol on."

  rename "security.disable_backend_ssl30" {
    to = "enable_backend_ssl30"
  }

  rename "security.disable_backend_tls10" {
    to = "enable_backend_tls10"
  }

  rename "security.disable_backend_tls11" {
    to = "enable_backend_tls11"
  }

  rename "security.disable_frontend_ssl30" {
    to = "enable_frontend_ssl30"
  }

  rename "security.disable_frontend_tls10" {
    to = "enable_frontend_tls10"
  }

  rename "security.disable_frontend_tls11" {
    to = "enable_frontend_tls11"
  }

  rename "security.disable_triple_des_{chipers,ciphers}" {
    to = "enable_triple_des_ciphers"
  }
}

rule "automation-account-name" {
  resource = "azurerm_automation_{credential,runbook,schedule}"
  why      = "`account_name` is now `automation_account_name`."

  rename "account_name" {
    to = "automation_account_name"
  }
}

rule "vault-by-id" {
  resource = "azurerm_key_vault_{certificate,key,secret}"
  data     = "azurerm_key_vault_{key,secret}"
  effect   = "none"
  why      = "A vault is now named by `key_vault_id`, not by `vault_uri`."
  risk     = "A state that lacks `key_vault_id` would have the resource replaced. Read the plan."

  rewrite {
    takes     = "vault_uri"
    otherwise = "Set `key_vault_id` to the id of the vault at that address."

    write {
      key_vault_id = sibling(old.vault_uri, "azurerm_key_vault.vault_uri", "id")
    }
  }
}

rule "access-policy-vault" {
  resource = "azurerm_key_vault_access_policy"
  why      = "A vault is now named by `key_vault_id`, not by its name and its group."

  rewrite {
    takes     = ["vault_name", "resource_group_name"]
    drops     = "resource_group_name"
    reason    = "that follows from the vault"
    otherwise = "Set `key_vault_id` to the id of that vault, and delete `vault_name` and `resource_group_name`."

    write {
      key_vault_id = sibling(old.vault_name, "azurerm_key_vault.name", "id")
    }
  }

  keeps {
    when  = old.vault_name != null
    equal = old.vault_name == new.key_vault_id.name
  }
}

rule "linked-service-properties" {
  resource = "azurerm_log_analytics_linked_service"
  why      = "`resource_id` has left `linked_service_properties`."

  rewrite {
    takes = "linked_service_properties"

    write {
      resource_id = old.linked_service_properties.resource_id
    }
  }

  keeps {
    equal = coalesce(old.linked_service_properties.resource_id, old.resource_id) == new.resource_id
  }
}

rule "alert-mitigation" {
  resource = "azurerm_monitor_metric_alert"
  why      = "`auto_mitigate` now defaults to true, so an alert resolves itself."
  effect   = "changes_in_place"

  pin "auto_mitigate" {
    value = false
  }
}

rule "insights-type-case" {
  resource = "azurerm_application_insights"
  effect   = "none"
  why      = "`application_type` is now case-sensitive."
  risk     = "Azure may have stored the old spelling, and a change replaces the component. If the plan shows that, add `application_type` to `ignore_changes`."

  respell {
    paths  = "application_type"
    values = ["web", "other", "java", "MobileCenter", "phone", "store", "ios", "Node.JS"]
  }
}

rule "vault-sku-case" {
  resource = "azurerm_key_vault"
  why      = "`sku_name` is now case-sensitive."

  respell {
    paths  = ["sku_name", "sku.name"]
    values = ["standard", "premium"]
  }
}

rule "hub-sku-case" {
  resource = "azurerm_iothub{,_dps}"
  why      = "The name of the SKU is now case-sensitive."

  respell {
    paths  = "sku.name"
    values = ["B1", "B2", "B3", "F1", "S1", "S2", "S3"]
  }
}

rule "maps-sku-case" {
  resource = "azurerm_maps_account"
  why      = "`sku_name` is now case-sensitive."

  respell {
    paths  = "sku_name"
    values = ["S0", "S1"]
  }
}

rule "role-name-alias" {
  data = "azurerm_{builtin_role_definition,role_definition}"
  why  = "`VirtualMachineContributor` no longer stands for the role's name."

  respell {
    paths   = "name"
    renamed = { VirtualMachineContributor = "Virtual Machine Contributor" }
  }
}

rule "lookup-outputs-2" {
  data = "azurerm_{app_service,app_service_plan,dns_zone,kubernetes_cluster,network_interface,private_link_service,storage_account,subnet}"
  why  = "These outputs left with the arguments of the same names."

  gone {
    paths = [
      "site_config.{ip_restriction.subnet_mask,virtual_network_name}",
      "properties",
      "{registration,resolution}_virtual_network_ids",
      "zone_type",
      "agent_pool_profile.dns_prefix",
      "internal_fqdn",
      "network_interface_ids",
      "account_encryption_source",
      "enable_{blob,file}_encryption",
      "ip_configurations",
    ]
    remedy = "What `properties` held is at the top of the data source. The others have no successor."
  }
}

rule "lookup-filters-2" {
  data = "azurerm_{managed_disk,public_ip}"
  why  = "A look-up never went by its `tags`, which can no longer be set."

  remove {
    arguments      = "tags"
    stays_readable = true
  }
}

rule "api-management-sku-lookup" {
  data = "azurerm_api_management"
  why  = "The `sku` block is now `sku_name`, which has the name and the capacity."

  redirect "sku.*.name" {
    to = split("_", new.sku_name)[0]
  }

  redirect "sku.*.capacity" {
    to = tonumber(split("_", new.sku_name)[1])
  }
}
