# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.26.0"

rule "agent-platform-updates" {
  resource      = "azurerm_{linux,windows}_virtual_machine"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "Azure now decides whether it updates the machine's agent, and only reports it."
  differs       = "vm_agent_platform_updates_enabled"

  remove {
    arguments      = "vm_agent_platform_updates_enabled"
    stays_readable = true
    reason         = "Azure no longer takes it"
  }
}

rule "graceful-shutdown" {
  provider_block = true
  stage          = "cleanup"
  required_from  = "5.0.0"
  why            = "Azure no longer takes this setting when a machine is deleted."

  remove {
    arguments = "features.virtual_machine.graceful_shutdown"
    reason    = "the provider ignores it"
  }
}
