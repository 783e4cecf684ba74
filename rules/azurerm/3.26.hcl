# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.26.0"

rule "load-test-uri" {
  resource = "azurerm_load_test"
  why      = "`dataplane_uri` is now `data_plane_uri`."

  redirect "dataplane_uri" {
    to = new.data_plane_uri
  }
}
