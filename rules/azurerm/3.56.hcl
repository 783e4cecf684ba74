# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.56.0"

rule "relaxed-locking" {
  provider_block = true
  why            = "Network resources are always locked the relaxed way."

  remove {
    arguments = "features.network"
    reason    = "the provider has ignored it since 3.0"
  }
}
