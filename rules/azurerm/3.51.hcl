# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.51.0"

rule "aks-paid-tier" {
  resource = "azurerm_kubernetes_cluster"
  why      = "The tier `Paid` is now called `Standard`."

  respell {
    paths   = "sku_tier"
    renamed = { Paid = "Standard" }
  }
}
