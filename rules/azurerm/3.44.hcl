# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.44.0"

rule "storage-policy-filters" {
  resource = "azurerm_storage_management_policy"
  why      = "A lifecycle rule must say which blobs it applies to."

  advise {
    unset  = ["rule.filters", "rule.filters.blob_types"]
    remedy = "Add `filters` with `blob_types`, such as `[\"blockBlob\"]`."
  }
}
