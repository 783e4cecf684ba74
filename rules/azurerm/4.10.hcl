# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.10.0"

rule "netapp-snapshot-directory" {
  resource = "azurerm_netapp_volume"
  why      = <<-TEXT
    `snapshot_directory_visible` now defaults to true. Before, a volume was created with it hidden, and kept what it
    had.
  TEXT

  advise {
    unset       = "snapshot_directory_visible"
    stays_valid = true
    outcome     = "note"
    remedy      = "Compare with the plan. If it changes this, set the value that is in the state."
  }
}
