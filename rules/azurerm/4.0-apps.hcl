# Checked with builds of 3.62.1 and 4.74.0, and against the provider's source at 3.117.1 and 4.74.0.
provider = "hashicorp/azurerm"
since    = "4.0.0"

rule "auto-heal-4" {
  resource = ["azurerm_{linux,windows}_web_app", "azurerm_{linux,windows}_web_app_slot"]
  why      = "An `auto_heal_setting` block now switches healing on by being there."

  remove {
    arguments = "site_config.auto_heal_enabled"
    values    = [true]
    reason    = "the block says so by being there"
  }

  rewrite "site_config" {
    takes     = ["auto_heal_enabled", "auto_heal_setting"]
    otherwise = "Delete `auto_heal_enabled`, and write the block only where it was true."

    write {
      auto_heal_setting {
        _each = old.auto_heal_setting
        _when = outer.auto_heal_enabled
        _copy = ["action", "trigger"]
      }
    }
  }

  keeps "site_config" {
    when  = old.auto_heal_enabled == true
    equal = (old.auto_heal_enabled ? length(old.auto_heal_setting) : 0) == length(new.auto_heal_setting)
  }

  keeps "site_config" {
    when  = old.auto_heal_enabled != true
    equal = (old.auto_heal_enabled == true ? old.auto_heal_setting : null) == new.auto_heal_setting
  }
}

rule "auto-heal-triggers-4" {
  resource = ["azurerm_{linux,windows}_web_app", "azurerm_{linux,windows}_web_app_slot"]
  data     = "azurerm_{linux,windows}_web_app"
  why      = "Status codes are now a set, and slow requests with a path have a block of their own."

  change_type {
    paths = "site_config.auto_heal_setting.trigger.status_code"
    to    = "set"
  }

  gone {
    paths  = "site_config.auto_heal_setting.trigger.slow_request.path"
    remedy = "Rename this `slow_request` block to `slow_request_with_path`."
  }
}

rule "auto-heal-win32-code" {
  resource = ["azurerm_{linux,windows}_web_app", "azurerm_{linux,windows}_web_app_slot"]
  data     = "azurerm_{linux,windows}_web_app"
  since    = "3.71.0"
  why      = "`win32_status` is now `win32_status_code`."

  rename "site_config.auto_heal_setting.trigger.status_code.win32_status" {
    to = "win32_status_code"
  }
}

rule "health-check-4" {
  resource = [
    "azurerm_{linux,windows}_web_app",
    "azurerm_{linux,windows}_web_app_slot",
    "azurerm_{linux,windows}_function_app",
  ]
  why    = <<-TEXT
    A health check's path and eviction time must now be set together. Ten minutes is what Azure used where the time
    was unset.
  TEXT
  effect = "none"
  risk   = "Version 3 kept a time that was set in the portal or as `WEBSITE_HEALTHCHECK_MAXPINGFAILURES`. If the state has one, write that instead of 10."

  rewrite "site_config" {
    takes = ["health_check_path", "health_check_eviction_time_in_min"]
    when  = (old.health_check_path == null) != (old.health_check_eviction_time_in_min == null)

    write {
      health_check_path                 = old.health_check_path
      health_check_eviction_time_in_min = old.health_check_path != null ? coalesce(old.health_check_eviction_time_in_min, 10) : null
    }
  }

  keeps "site_config" {
    equal = [
      old.health_check_path == new.health_check_path,
      (
        (length(old.health_check_path) > 0 ? coalesce(old.health_check_eviction_time_in_min, 10) : null) ==
        new.health_check_eviction_time_in_min
      ),
    ]
  }
}

rule "linux-docker-image-4" {
  resource = ["azurerm_linux_web_app", "azurerm_linux_web_app_slot"]
  why      = "An image is now given as a registry's URL and a name with its tag."
  effect   = "none"
  risk     = <<-TEXT
    The provider now writes the `DOCKER_REGISTRY_SERVER_*` app settings itself. A private registry needs
    `docker_registry_username` and `docker_registry_password`, or a managed identity.
  TEXT

  rewrite "site_config.application_stack" {
    takes = ["docker_image", "docker_image_tag"]
    when  = replace(replace(split("/", old.docker_image)[0], ".", ""), ":", "") == split("/", old.docker_image)[0]

    write {
      docker_image_name   = "${old.docker_image}:${old.docker_image_tag}"
      docker_registry_url = "https://index.docker.io"
    }
  }

  rewrite "site_config.application_stack" {
    takes     = ["docker_image", "docker_image_tag"]
    only_if   = replace(split("/", old.docker_image)[0], ".", "") != split("/", old.docker_image)[0] && length(split("/", old.docker_image)) > 1
    otherwise = <<-TEXT
      Set `docker_registry_url` to the registry, with `https://`, and `docker_image_name` to `IMAGE:TAG` without the
      registry.
    TEXT

    write {
      docker_image_name   = "${replace(old.docker_image, "${split("/", old.docker_image)[0]}/", "")}:${old.docker_image_tag}"
      docker_registry_url = "https://${split("/", old.docker_image)[0]}"
    }
  }

  keeps "site_config.application_stack" {
    when = old.docker_image != null

    equal = (
      "${old.docker_image}:${old.docker_image_tag}" ==
      (new.docker_registry_url == "https://index.docker.io" ? new.docker_image_name : "${split("://", new.docker_registry_url)[1]}/${new.docker_image_name}")
    )
  }
}

rule "windows-docker-image-4" {
  resource = ["azurerm_windows_web_app", "azurerm_windows_web_app_slot"]
  why      = "An image is now given as a registry's URL and a name with its tag."
  effect   = "none"
  risk     = <<-TEXT
    The provider now writes the `DOCKER_REGISTRY_SERVER_*` app settings itself. A private registry needs
    `docker_registry_username` and `docker_registry_password`, or a managed identity.
  TEXT

  rewrite "site_config.application_stack" {
    takes     = "docker_container_{name,registry,tag}"
    otherwise = <<-TEXT
      Set `docker_registry_url` to the registry, with `https://`, and `docker_image_name` to `IMAGE:TAG` without the
      registry.
    TEXT

    write {
      docker_image_name   = "${old.docker_container_name}:${old.docker_container_tag}"
      docker_registry_url = "https://${coalesce(old.docker_container_registry, "index.docker.io")}"
    }
  }

  keeps "site_config.application_stack" {
    when = old.docker_container_name != null

    equal = [
      [old.docker_container_name, old.docker_container_tag] == split(":", new.docker_image_name),
      (
        ["https", coalesce(old.docker_container_registry, "index.docker.io")] ==
        split("://", new.docker_registry_url)
      ),
    ]
  }
}

rule "docker-settings-4" {
  resource = ["azurerm_{linux,windows}_web_app", "azurerm_{linux,windows}_web_app_slot"]
  why      = "The registry's URL and login can no longer be app settings."
  effect   = "none"

  advise {
    set      = "app_settings"
    matching = "DOCKER_REGISTRY_SERVER_*"
    remedy   = <<-TEXT
      Move the `DOCKER_REGISTRY_SERVER_*` entries to `docker_registry_url`, `docker_registry_username` and
      `docker_registry_password` in `application_stack`.
    TEXT
  }
}

rule "docker-image-lookup-4" {
  data = "azurerm_{linux,windows}_web_app"
  why  = "An image is now reported as a registry's URL and a name with its tag."

  gone {
    paths  = "site_config.application_stack.docker_{image,image_tag,container_name,container_registry,container_tag}"
    remedy = "Read `docker_image_name` and `docker_registry_url`."
  }

  gone {
    paths  = "site_config.auto_heal_enabled"
    remedy = "Test whether `auto_heal_setting` has an element."
  }
}

rule "windows-python-4" {
  resource = ["azurerm_windows_web_app", "azurerm_windows_web_app_slot"]
  why      = "Azure ignored the version of Python on Windows. Only a switch is left."

  rename "site_config.application_stack.python_version" {
    to    = "python"
    value = old != ""
  }

  keeps "site_config.application_stack" {
    equal = (length(old.python_version) > 0 || old.python == true) == new.python
  }
}

rule "service-plan-id-4" {
  resource = [
    "azurerm_{linux,windows}_web_app",
    "azurerm_{linux,windows}_web_app_slot",
    "azurerm_{linux,windows}_function_app",
    "azurerm_{linux,windows}_function_app_slot",
  ]
  since  = "3.88.0"
  why    = "The id of a service plan is now spelled with `serverFarms`."
  effect = "none"

  advise {
    set      = "service_plan_id"
    matching = "*/serverfarms/*"
    remedy   = "Write `serverFarms`, with a capital F."
  }
}

rule "debugger-version-4" {
  resource = [
    "azurerm_{linux,windows}_web_app",
    "azurerm_{linux,windows}_web_app_slot",
    "azurerm_{linux,windows}_function_app",
    "azurerm_{linux,windows}_function_app_slot",
  ]
  until  = "5.0.0"
  why    = "Azure debugs remotely only with Visual Studio 2022."
  effect = "none"

  advise {
    set      = "site_config.remote_debugging_version"
    matching = "VS201[79]"
    remedy   = "Write `VS2022`, or delete the argument."
  }
}

rule "windows-node-4" {
  resource = ["azurerm_windows_web_app", "azurerm_windows_web_app_slot"]
  why      = "Node.js 12 is no longer offered."
  effect   = "none"

  advise {
    set      = "site_config.application_stack.node_version"
    matching = "~12"
    remedy   = "Move the app to a later version, such as `~20`."
  }
}

rule "function-instances-4" {
  resource = ["azurerm_function_app", "azurerm_function_app_slot"]
  why      = "`elastic_instance_minimum` can no longer be 0."
  effect   = "none"

  advise {
    set      = "site_config.elastic_instance_minimum"
    matching = "0"
    remedy   = "Delete the argument, or write 1."
  }
}

rule "logic-app-runtime-4" {
  resource = "azurerm_logic_app_standard"
  why      = "`version` now defaults to `~4`, another major of the runtime."
  effect   = "disrupts"

  pin "version" {
    value = "~3"
  }
}

rule "api-policy-4" {
  resource = "azurerm_api_management"
  why      = "The policy of a whole service is now a resource of its own."

  extract {
    takes     = "policy"
    otherwise = "Move it to an `azurerm_api_management_policy`, and import that by the service's id."

    resource "azurerm_api_management_policy" {
      _when             = old.policy
      _import           = self.id
      api_management_id = self.id
      xml_content       = old.policy.xml_content
      xml_link          = old.policy.xml_link
    }
  }

  keeps {
    equal = [
      old.policy.xml_content == new.azurerm_api_management_policy.xml_content,
      old.policy.xml_link == new.azurerm_api_management_policy.xml_link,
    ]
  }
}

rule "api-soap-4" {
  resource = "azurerm_api_management_api"
  why      = "`api_type` has replaced `soap_pass_through`."

  rewrite {
    takes = "soap_pass_through"

    write {
      api_type = old.soap_pass_through ? "soap" : null
    }
  }

  redirect "soap_pass_through" {
    to = new.api_type == "soap"
  }

  keeps {
    equal = (old.soap_pass_through == true || old.api_type == "soap") == (new.api_type == "soap")
  }
}

rule "api-operation-names-4" {
  resource = "azurerm_api_management_diagnostic"
  why      = "`operation_name_format` no longer defaults to `Name`."
  effect   = "changes_in_place"

  pin "operation_name_format" {
    value = "Name"
    when  = old.identifier == "applicationinsights"
  }
}

rule "api-tag-4" {
  resource = "azurerm_api_management_api_tag"
  why      = "The id of an API's tag now holds the revision."
  effect   = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "The plan may assign the tag again, which does no harm."
  }
}

rule "bot-isolation-4" {
  resource = "azurerm_bot_channels_registration"
  why      = "`public_network_access_enabled` is the opposite of the argument that it replaces."

  rewrite {
    takes = "isolated_network_enabled"

    write {
      public_network_access_enabled = !coalesce(old.isolated_network_enabled, false)
    }
  }

  redirect "isolated_network_enabled" {
    to = !new.public_network_access_enabled
  }

  keeps {
    equal = (old.isolated_network_enabled != true) == new.public_network_access_enabled
  }
}

rule "bot-sites-4" {
  resource = "azurerm_bot_channel_web_chat"
  why      = "Each site is now a block."

  rewrite {
    takes = "site_names"

    write {
      site {
        _over = old.site_names
        name  = item
      }
    }
  }

  keeps {
    equal = toset(old.site_names) == toset(new.site.name)
  }
}

rule "bot-connection-tags-4" {
  resource = "azurerm_bot_connection"
  why      = "Azure keeps no tags on a bot's connection."

  remove {
    arguments = "tags"
    reason    = "Azure did not keep them"
  }
}

rule "cognitive-sku-4" {
  resource   = "azurerm_cognitive_deployment"
  checked_in = "3.117.1"
  why        = "`scale` is now `sku`, and its `type` is `name`."

  rewrite {
    takes = "scale"

    write {
      sku {
        _each = old.scale
        name  = old.type
        _copy = ["tier", "size", "family", "capacity"]
      }
    }
  }

  keeps {
    equal = [
      old.scale.type == new.sku.name,
      old.scale.tier == new.sku.tier,
      old.scale.size == new.sku.size,
      old.scale.family == new.sku.family,
      coalesce(old.scale.capacity, 1) == new.sku.capacity,
    ]
  }
}

rule "spring-route-protocol-4" {
  resource = "azurerm_spring_cloud_gateway_route_config"
  why      = "`protocol` is now required. It was `HTTP`."

  fill "protocol" {
    value = "HTTP"
  }
}

rule "managed-application-4" {
  resource = "azurerm_managed_application"
  why      = "Parameters are now given only as JSON."

  rewrite {
    takes = "parameters"

    write {
      parameter_values = jsonencode({ for name, value in old.parameters : name => { value = tostring(value) } })
    }
  }

  keeps {
    equal = old.parameters == { for name, setting in jsondecode(new.parameter_values) : name => setting.value }
  }
}

rule "maps-location-4" {
  resource = "azurerm_maps_account"
  why      = "`location` is now required. It was `global`."

  fill "location" {
    value = "global"
  }
}
