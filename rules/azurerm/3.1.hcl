# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.1.0"

rule "storage-lookup-public-access" {
  data = "azurerm_storage_account"
  why  = "`allow_blob_public_access` is now `allow_nested_items_to_be_public`."

  redirect "allow_blob_public_access" {
    to = new.allow_nested_items_to_be_public
  }
}
