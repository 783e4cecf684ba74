# Written from the provider's source at 1.44.0 and 2.0.0, and checked with builds of 1.44.0 and 2.99.0.
provider = "hashicorp/azurerm"
since    = "2.0.0"

rule "storage-kind" {
  resource = "azurerm_storage_account"
  why      = "`account_kind` now defaults to `StorageV2`, which has other prices, and from which there is no way back."
  effect   = "disrupts"

  pin "account_kind" {
    value = "Storage"
  }
}

rule "storage-https" {
  resource = "azurerm_storage_account"
  why      = "`enable_https_traffic_only` now defaults to true."
  effect   = "changes_access"

  pin "enable_https_traffic_only" {
    value = false
  }
}

rule "storage-encryption-flags" {
  resource = "azurerm_storage_account"
  why      = "Azure always encrypts storage, and `account_type` was split into a tier and a type of replication."

  remove {
    arguments = "enable_{blob,file}_encryption"
    was       = true
    reason    = "Azure always encrypts"
  }

  remove {
    arguments = "account_type"
  }

  remove {
    arguments = "account_encryption_source"
    values    = ["Microsoft.Storage"]
    reason    = "that is the default"
    otherwise = "Delete it. A key of your own needs an `azurerm_storage_account_customer_managed_key`."
  }
}

rule "storage-threat-protection" {
  resource = "azurerm_storage_account"
  why      = "Threat protection is a resource of its own."

  remove {
    arguments = "enable_advanced_threat_protection"
    values    = [false]
    reason    = "it was off"
  }

  extract {
    takes = "enable_advanced_threat_protection"

    resource "azurerm_advanced_threat_protection" {
      _when   = old.enable_advanced_threat_protection
      _import = "${self.id}/providers/Microsoft.Security/advancedThreatProtectionSettings/default"

      target_resource_id = self.id
      enabled            = true
    }
  }

  keeps {
    equal = (old.enable_advanced_threat_protection == true) == (new.azurerm_advanced_threat_protection.enabled == true)
  }
}

rule "storage-resource-group" {
  resource = "azurerm_storage_{blob,container,queue,share,table}"
  why      = "The provider finds the group from the account's name, and retries by itself."

  remove {
    arguments = ["resource_group_name", "attempts"]
    reason    = "the provider no longer needs it"
  }
}

rule "container-properties" {
  resource = "azurerm_storage_container"
  why      = "A container no longer reports its `properties`."

  gone {
    paths  = "properties"
    remedy = "Delete the reference. The lease and the time of the last change have no successor."
  }
}

rule "blob-type-case" {
  resource = "azurerm_storage_blob"
  why      = "`type` is now case-sensitive."

  respell {
    paths  = "type"
    values = ["Append", "Block", "Page"]
  }
}

rule "database-sku-block" {
  resource = "azurerm_{mariadb,mysql,postgresql}_server"
  why      = "The `sku` block is now `sku_name`."

  rewrite {
    takes  = "sku"
    drops  = "sku.{capacity,family,tier}"
    reason = "they follow from the name"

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

rule "pool-properties" {
  resource = "azurerm_mssql_elasticpool"
  why      = "The output `elastic_pool_properties` is gone."

  gone {
    paths  = "elastic_pool_properties"
    remedy = "Read `max_size_bytes`, `zone_redundant` or `license_type` at the top of the pool."
  }
}

rule "cosmos-failover-policy" {
  resource = "azurerm_cosmosdb_account"
  why      = "`failover_policy` is now `geo_location`."

  rewrite {
    takes = "failover_policy"

    write {
      geo_location {
        _each             = old.failover_policy
        _copy             = ["location"]
        failover_priority = old.priority
      }
    }
  }

  keeps {
    when = length(old.failover_policy) > 0

    equal = (
      toset([for policy in old.failover_policy : "${policy.location} ${policy.priority}"]) ==
      toset([for place in new.geo_location : "${place.location} ${place.failover_priority}"])
    )
  }
}

rule "mongo-indexes" {
  resource = "azurerm_cosmosdb_mongo_collection"
  why      = "A collection's `indexes` are gone."

  gone {
    paths  = "indexes"
    remedy = "Write an `index` block for each, with `keys` and `unique`, and one for `_id`. An index with no block is dropped."
  }
}
