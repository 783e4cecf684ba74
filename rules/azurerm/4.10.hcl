# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.10.0"

rule "netapp-snapshot-directory" {
  resource = "azurerm_netapp_volume"
  why      = <<-TEXT
    `snapshot_directory_visible` now defaults to true, which lets clients browse the snapshots. Before, a volume was
    created with it hidden.
  TEXT
  effect   = "changes_access"

  ignore "snapshot_directory_visible" {
    otherwise = <<-TEXT
      Earlier releases did not hide it again if it was shown outside Terraform. Where the plan changes it, write true.
    TEXT
  }

  pin "snapshot_directory_visible" {
    value = false
  }
}
