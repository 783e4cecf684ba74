# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

# The first types for App Service, which are gone. `azurerm_app_service` itself is in 5.0-web-apps.hcl.

rule "app-service-plan-5" {
  resource = "azurerm_app_service_plan"
  why      = "`azurerm_service_plan` has replaced this type."
  effect   = "none"
  risk     = <<-TEXT
    Its `id` now has `serverFarms` for `serverfarms`. Check that this replaces nothing that refers to it, such as an
    autoscale setting or a role assignment.
  TEXT

  become "azurerm_service_plan" {
    import = "${id_of("azurerm_resource_group", { name = old.resource_group_name }, "/subscriptions/${provider_data("azurerm_client_config.subscription_id")}/resourceGroups/${item}")}/providers/Microsoft.Web/serverFarms/${old.name}"
    lacks  = "maximum_number_of_workers"

    # The new type does not take the first Premium sizes.
    only_if   = !shows(old.sku.size, "P1", "P2", "P3", "P4")
    otherwise = <<-TEXT
      Change the type to `azurerm_service_plan`. Give `os_type` for `kind` and `reserved`, and `sku_name` and
      `worker_count` for the `size` and `capacity` in `sku`. Then run `terraform state rm` on the old address, and import
      the plan at the new one, with `serverFarms` in its id; nothing is destroyed.
    TEXT

    rewrite {
      takes  = ["kind", "reserved", "is_xenon", "sku"]
      drops  = ["kind", "sku.tier"]
      reason = "that follows from the system and the size"

      # The new type minds the letter case of a size, and refuses the capacity of 0 that a Consumption plan has.
      write {
        os_type = coalesce(old.reserved, false) ? "Linux" : coalesce(old.is_xenon, false) ? "WindowsContainer" : "Windows"
        sku_name = (
          shows(old.sku.size, "P1V2", "P2V2", "P3V2", "P0V3", "P1V3", "P2V3", "P3V3") ? replace(old.sku.size, "V", "v") :
          shows(old.sku.size, "f1", "d1", "b1", "b2", "b3", "s1", "s2", "s3", "y1") ? replace(upper(old.sku.size), "V", "v") :
          old.sku.size
        )
        worker_count = shows(old.sku.capacity, 0) && old.sku.capacity == 0 ? null : old.sku.capacity
      }
    }

    rewrite {
      takes = "per_site_scaling"

      write {
        per_site_scaling_enabled = old.per_site_scaling
      }
    }

    rewrite {
      takes = "zone_redundant"

      write {
        zone_balancing_enabled = old.zone_redundant
      }
    }

    redirect "kind" {
      to = new.kind
    }

    redirect "reserved" {
      to = new.reserved
    }
  }

  keeps {
    equal = [
      (old.reserved == true ? "Linux" : old.is_xenon == true ? "WindowsContainer" : "Windows") == new.os_type,
      lower(old.sku.size) == lower(new.sku_name),
      coalesce(old.sku.capacity, 0) == coalesce(new.worker_count, 0),
      (old.per_site_scaling == true) == (new.per_site_scaling_enabled == true),
      (old.zone_redundant == true) == (new.zone_balancing_enabled == true),
    ]
  }
}

rule "app-service-plan-lookup-5" {
  data   = "azurerm_app_service_plan"
  effect = "none"
  why    = "`azurerm_service_plan` has replaced this data source."
  risk   = <<-TEXT
    Its `id` now has `serverFarms` for `serverfarms`. Check that this replaces nothing that refers to it, such as an
    autoscale setting or a role assignment.
  TEXT

  become "azurerm_service_plan" {
    lacks     = ["is_xenon", "maximum_number_of_workers", "sku"]
    otherwise = "Change the type to `azurerm_service_plan`. Read `sku_name` and `worker_count` for `sku`, and `os_type` for `is_xenon`."

    redirect "per_site_scaling" {
      to = new.per_site_scaling_enabled
    }

    redirect "zone_redundant" {
      to = new.zone_balancing_enabled
    }
  }
}

rule "static-site-5" {
  resource = "azurerm_static_site"
  why      = "`azurerm_static_web_app` has replaced this type."
  effect   = "none"
  risk     = <<-TEXT
    The new type also manages `public_network_access_enabled`, `preview_environments_enabled`, `basic_auth` and the
    linked repository. Where the plan changes one, set the value that the site has.
  TEXT

  become "azurerm_static_web_app" {
    import    = "${id_of("azurerm_resource_group", { name = old.resource_group_name }, "/subscriptions/${provider_data("azurerm_client_config.subscription_id")}/resourceGroups/${item}")}/providers/Microsoft.Web/staticSites/${old.name}"
    otherwise = <<-TEXT
      Change the type to `azurerm_static_web_app`. Then run `terraform state rm` on the old address, and import the site
      at the new one; nothing is destroyed.
    TEXT
  }
}

# Azure does not return `validation_type`, so a plain import would be followed by a replacement.
rule "static-site-domain-5" {
  resource = "azurerm_static_site_custom_domain"
  why      = "`azurerm_static_web_app_custom_domain` has replaced this type."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Change the type to `azurerm_static_web_app_custom_domain`, and `static_site_id` to `static_web_app_id`. Add
      `validation_type` to `ignore_changes`, or the import is followed by a replacement. Then run `terraform state rm` on
      the old address, and import the domain at the new one as `SITE_ID/customDomains/DOMAIN`.
    TEXT
  }
}

# Any update by the new types rewrites app settings and the runtime in ways that a plan does not show.
rule "function-app-5" {
  resource = ["azurerm_function_app", "azurerm_function_app_slot"]
  why      = "There is now a type for the function apps of each system, and one for their slots."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Use `azurerm_linux_function_app` where `os_type` is `linux`, and otherwise `azurerm_windows_function_app`; a slot's
      type ends in `_slot`. Give `service_plan_id` and `functions_extension_version` for `app_service_plan_id` and
      `version`. Move the runtime to `site_config.application_stack`, and the Application Insights settings from
      `app_settings` to `site_config`. With IP restrictions, set `ip_restriction_default_action = "Deny"`. Then run
      `terraform state rm` on the old address, and import the app at the new one; nothing is destroyed.
    TEXT
  }
}

rule "app-service-slot-5" {
  resource = "azurerm_app_service_slot"
  why      = "There is now a type for the slots of each system."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Use `azurerm_linux_web_app_slot` or `azurerm_windows_web_app_slot`, with `app_service_id` for the app's name, group,
      location and plan. Move the runtime to `site_config.application_stack`, and set `always_on`, which now defaults to
      true. With IP restrictions, set `ip_restriction_default_action = "Deny"`. Then run `terraform state rm` on the old
      address, and import the slot at the new one as `APP_ID/slots/NAME`; nothing is destroyed.
    TEXT
  }
}

rule "app-service-active-slot-5" {
  resource = "azurerm_app_service_active_slot"
  why      = "There is now one type for the active slot of a web app, and one for that of a function app."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Use `azurerm_web_app_active_slot` or `azurerm_function_app_active_slot`, with `slot_id`. Run `terraform state rm` on
      the old address, and import the new one by the app's id: creating it would swap the slots again.
    TEXT
  }
}

rule "app-service-hybrid-connection-5" {
  resource = "azurerm_app_service_hybrid_connection"
  why      = "There is now one type for the hybrid connections of a web app, and one for those of a function app."
  effect   = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Use `azurerm_web_app_hybrid_connection` with `web_app_id`, or `azurerm_function_app_hybrid_connection` with
      `function_app_id`, for the app's name and group. Then run `terraform state rm` on the old address, and import the
      connection at the new one by the same id; nothing is destroyed.
    TEXT
  }
}

rule "source-control-token-5" {
  resource = "azurerm_app_service_source_control_token"
  why      = "`azurerm_source_control_token` has replaced this type."
  effect   = "none"

  # The provider imports only the token for GitHub.
  become "azurerm_source_control_token" {
    import    = "/providers/Microsoft.Web/sourceControls/${old.type}"
    only_if   = old.type == "GitHub"
    otherwise = <<-TEXT
      Run `terraform state rm` on the old address, and change the type to `azurerm_source_control_token`. Only a token for
      GitHub can be imported; clear any other in Azure, and let Terraform set it again.
    TEXT
  }
}

rule "app-lookups-5" {
  data   = ["azurerm_app_service", "azurerm_function_app"]
  why    = "There is now a data source for the web apps and the function apps of each system."
  effect = "none"

  advise {
    declared = true
    remedy   = <<-TEXT
      Use `azurerm_linux_web_app`, `azurerm_windows_web_app`, `azurerm_linux_function_app` or
      `azurerm_windows_function_app`. Read `default_hostname` for `default_site_hostname`, and `service_plan_id` for
      `app_service_plan_id`.
    TEXT
  }
}
