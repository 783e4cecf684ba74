# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

rule "scale-set-network-flags" {
  resource = "azurerm_{linux,windows,orchestrated}_virtual_machine_scale_set"
  data     = "azurerm_virtual_machine_scale_set"
  why      = "Booleans now end in `_enabled`. Their meaning is the same."

  rename "network_interface.enable_accelerated_networking" {
    to = "accelerated_networking_enabled"
  }

  rename "network_interface.enable_ip_forwarding" {
    to = "ip_forwarding_enabled"
  }
}

rule "scale-set-disk-performance" {
  resource = "azurerm_{linux,windows,orchestrated}_virtual_machine_scale_set"
  why      = "Two arguments have new names, and the same meaning."

  rename "data_disk.ultra_ssd_disk_iops_read_write" {
    to = "disk_iops_read_write"
  }

  rename "data_disk.ultra_ssd_disk_mbps_read_write" {
    to = "disk_mbps_read_write"
  }
}

rule "scale-set-os-upgrades" {
  resource = "azurerm_{linux,windows}_virtual_machine_scale_set"
  why      = "Booleans now end in `_enabled`. `automatic_rollback_enabled` is the opposite of the argument that it replaces."

  rename "automatic_os_upgrade_policy.enable_automatic_os_upgrade" {
    to = "automatic_os_upgrade_enabled"
  }

  rewrite "automatic_os_upgrade_policy" {
    takes = "disable_automatic_rollback"

    write {
      automatic_rollback_enabled = !coalesce(old.disable_automatic_rollback, false)
    }
  }

  keeps "automatic_os_upgrade_policy" {
    equal = !old.disable_automatic_rollback == new.automatic_rollback_enabled
  }
}

rule "scale-set-windows-updates" {
  resource = "azurerm_windows_virtual_machine_scale_set"
  why      = "The argument has a new name, and the same meaning."

  rename "enable_automatic_updates" {
    to = "automatic_updates_enabled"
  }
}

rule "orchestrated-windows-updates" {
  resource = "azurerm_orchestrated_virtual_machine_scale_set"
  why      = "The argument has a new name, and the same meaning."

  rename "os_profile.windows_configuration.enable_automatic_updates" {
    to = "automatic_updates_enabled"
  }
}

rule "orchestrated-machine-sizes" {
  resource      = "azurerm_orchestrated_virtual_machine_scale_set"
  stage         = "cleanup"
  since         = "4.75.0"
  required_from = "5.0.0"
  why           = "Each size in a `sku_profile` is now a block."

  rewrite "sku_profile" {
    takes     = "vm_sizes"
    otherwise = "Write a `virtual_machine_size` block, with a `name`, for each size."

    write {
      virtual_machine_size {
        _over = old.vm_sizes
        name  = item
      }
    }
  }

  keeps "sku_profile" {
    equal = toset(old.vm_sizes) == toset(new.virtual_machine_size.name)
  }
}
