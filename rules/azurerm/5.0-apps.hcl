# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

rule "insights-flags" {
  resource      = "azurerm_application_insights"
  stage         = "cleanup"
  since         = "4.78.0"
  required_from = "5.0.0"
  why           = "Three booleans now end in `_enabled`. Each is the opposite of the one that it replaces."

  rewrite {
    takes = "daily_data_cap_notifications_disabled"

    write {
      daily_data_cap_notifications_enabled = !coalesce(old.daily_data_cap_notifications_disabled, false)
    }
  }

  redirect "daily_data_cap_notifications_disabled" {
    to = !new.daily_data_cap_notifications_enabled
  }

  rewrite {
    takes = "disable_ip_masking"

    write {
      ip_masking_enabled = !coalesce(old.disable_ip_masking, false)
    }
  }

  redirect "disable_ip_masking" {
    to = !new.ip_masking_enabled
  }

  rewrite {
    takes = "local_authentication_disabled"

    write {
      local_authentication_enabled = !coalesce(old.local_authentication_disabled, false)
    }
  }

  redirect "local_authentication_disabled" {
    to = !new.local_authentication_enabled
  }

  keeps {
    equal = [
      (old.daily_data_cap_notifications_disabled != true) == (new.daily_data_cap_notifications_enabled != false),
      (old.disable_ip_masking != true) == (new.ip_masking_enabled != false),
      (old.local_authentication_disabled != true) == (new.local_authentication_enabled != false),
    ]
  }
}

rule "app-remote-debugging" {
  resource = "azurerm_{linux,windows}_{web,function}_{app,app_slot}"
  effect   = "changes_in_place"
  why      = "`remote_debugging_version` now takes only `VS2022`."
  risk     = "Where the app has an older debugger, it is updated in place."

  respell {
    paths   = "site_config.remote_debugging_version"
    renamed = { VS2017 = "VS2022", VS2019 = "VS2022" }
  }
}

rule "app-ruby" {
  resource = "azurerm_linux_web_{app,app_slot}"
  why      = "App Service no longer has a Ruby runtime."

  remove {
    arguments = "site_config.application_stack.ruby_version"
    only_if   = !shows(old.ruby_version, "2.6", "2.7")
    reason    = "the code shows no version of Ruby"
    risk      = "An app that is given one from elsewhere is left without a stack, which a plan refuses."
    otherwise = "Run the app from a container image, with `docker_image_name`."
  }
}

rule "app-ruby-output" {
  data = "azurerm_linux_web_app"
  why  = "App Service no longer has a Ruby runtime."

  gone {
    paths  = "site_config.application_stack.ruby_version"
    remedy = "Read `site_config[0].linux_fx_version`, which names any runtime."
  }
}

rule "windows-image-pull" {
  resource = "azurerm_windows_web_{app,app_slot}"
  why      = <<-TEXT
    `virtual_network_image_pull_enabled` now defaults to false, where it kept what Azure had. An app that pulls its
    image through a virtual network then cannot reach a private registry.
  TEXT
  effect   = "disrupts"

  ignore "virtual_network_image_pull_enabled" {
    when      = written(old.site_config.application_stack.docker_image_name)
    otherwise = "Set the value that is in the state. In an App Service Environment, it must be true."
  }
}

# Only the plan of an app shows that it runs in an environment.
rule "windows-image-pull-environment" {
  resource = "azurerm_service_plan"
  why      = <<-TEXT
    A Windows web app's `virtual_network_image_pull_enabled` now defaults to false. In an App Service Environment, it
    must be true.
  TEXT
  effect   = "changes_in_place"

  advise {
    set         = "app_service_environment_id"
    when        = written(old.app_service_environment_id) && old.os_type != "Linux"
    stays_valid = true
    remedy      = "Set `virtual_network_image_pull_enabled = true` in each Windows web app and slot that runs on this plan."
  }
}

rule "static-app-identity" {
  resource = "azurerm_static_web_app"
  effect   = "none"
  why      = "A static web app can no longer have both kinds of identity."

  advise {
    set    = "identity.type"
    when   = shows(old.identity.type, "SystemAssigned, UserAssigned")
    remedy = "Set the kind that `az staticwebapp identity show` prints: `SystemAssigned` or `UserAssigned`."
  }
}

rule "logic-app-access-default" {
  resource = "azurerm_logic_app_standard"
  why      = "`public_network_access` now defaults to `Enabled`, where it kept what Azure had."
  effect   = "changes_access"

  ignore "public_network_access" {
    when      = !written(old.site_config.public_network_access_enabled) || shows(old.site_config.public_network_access_enabled, null)
    otherwise = <<-TEXT
      Set it to `Enabled` or `Disabled`. An app that is reached only through a private endpoint needs `Disabled`.
    TEXT
  }
}

rule "logic-app-access-output" {
  data = "azurerm_logic_app_standard"
  why  = "Public access is now read from the app itself, as a word."

  gone {
    paths  = "site_config.public_network_access_enabled"
    remedy = "Compare `public_network_access` with `Enabled` instead."
  }
}

rule "logic-app-client-certificates" {
  resource = "azurerm_logic_app_standard"
  why      = <<-TEXT
    `client_certificate_mode` now defaults to `Required`. Azure already reports that for an app that asks for no
    certificates, so such an app stays as it is. One that is created or replaced turns away callers without a certificate.
  TEXT
  effect   = "none"
  differs  = "client_certificate_mode"

  advise {
    unset       = "client_certificate_mode"
    stays_valid = true
    remedy      = "If callers have no certificates, set it to `Optional` before you create the app anywhere."
  }
}

rule "logic-app-tls" {
  resource = "azurerm_logic_app_standard"
  effect   = "none"
  why      = "A logic app no longer takes TLS 1.0 or 1.1."

  advise {
    set    = "site_config.min_tls_version"
    when   = shows(old.site_config.min_tls_version, "1.0", "1.1")
    remedy = "Check that its clients can use TLS 1.2, and set `1.2`."
  }

  advise {
    set    = "site_config.scm_min_tls_version"
    when   = shows(old.site_config.scm_min_tls_version, "1.0", "1.1")
    remedy = "Check that its deployment tools can use TLS 1.2, and set `1.2`."
  }
}

rule "logic-app-plan-id" {
  resource = "azurerm_logic_app_standard"
  effect   = "none"
  why      = "The provider now checks the letter case of `app_service_plan_id`."

  rewrite {
    takes = "app_service_plan_id"
    when  = is_literal(old.app_service_plan_id) && length(split("Web/serverfarms", old.app_service_plan_id)) > 1

    write {
      app_service_plan_id = replace(old.app_service_plan_id, "Web/serverfarms", "Web/serverFarms")
    }
  }

  advise {
    set      = "app_service_plan_id"
    matching = "*/{resourcegroups,microsoft.web}/*"
    remedy   = "Write the id with `resourceGroups` and `Microsoft.Web`."
  }

  keeps {
    equal = old.app_service_plan_id.name == new.app_service_plan_id.name
  }
}

rule "managed-certificate-binding-id" {
  resource = "azurerm_app_service_managed_certificate"
  effect   = "none"
  why      = "The provider now checks the letter case of `custom_hostname_binding_id`."

  advise {
    set      = "custom_hostname_binding_id"
    matching = "*/{resourcegroups,hostnamebindings,microsoft.web}/*"
    remedy   = "Write the id with `resourceGroups`, `Microsoft.Web` and `hostNameBindings`."
  }
}

rule "bot-app-type" {
  resource = "azurerm_bot_{channels_registration,service_azure_bot,web_app}"
  why      = <<-TEXT
    `microsoft_app_type` is now required. Azure made a bot without it `MultiTenant`, a type that it no longer creates.
  TEXT
  effect   = "replaces"

  ignore "microsoft_app_type" {
    otherwise = <<-TEXT
      Another type than the deployed one replaces the bot. An old or imported bot may have another type, or none:
      compare with the state.
    TEXT
  }

  fill "microsoft_app_type" {
    value = "MultiTenant"
  }
}

rule "communication-data-location" {
  resource = "azurerm_communication_service"
  why      = "`data_location` is now required. Its default was `United States`."

  fill "data_location" {
    value = "United States"
  }
}

rule "nginx-retired-settings" {
  resource = "azurerm_nginx_deployment"
  why      = "Azure no longer has these settings of an NGINX deployment."

  remove {
    arguments = "diagnose_support_enabled"
    reason    = "metrics are always on"
  }

  remove {
    arguments = "managed_resource_group"
    reason    = "Azure no longer takes it"
  }

  remove {
    arguments = "logging_storage_account"
    only_if   = !coalesce(old.logging_storage_account, false)
    reason    = "it made no block"
    otherwise = "Send the logs to the account with an `azurerm_monitor_diagnostic_setting`, and delete the block."
  }
}

rule "nginx-retired-outputs" {
  data = "azurerm_nginx_deployment"
  why  = "Azure no longer has these settings of an NGINX deployment."

  gone {
    paths  = ["diagnose_support_enabled", "logging_storage_account", "managed_resource_group"]
    remedy = "Stop reading it. Metrics are always on, and logs need an `azurerm_monitor_diagnostic_setting`."
  }
}

rule "nginx-protected-content" {
  data = "azurerm_nginx_configuration"
  why  = "Azure does not return the content of a protected file."

  gone {
    paths  = "protected_file.content"
    remedy = "Read `content_hash` to see whether it has changed."
  }
}

rule "spring-connection-client" {
  resource = "azurerm_spring_cloud_connection"
  why      = "`client_type` no longer takes `none`. Leaving it out means the same."
  differs  = "client_type"

  rewrite {
    takes = "client_type"
    when  = shows(old.client_type, "none") && old.client_type == "none"

    write {
      client_type = old.client_type == "none" ? null : old.client_type
    }
  }

  keeps {
    equal = coalesce(old.client_type, "none") == coalesce(new.client_type, "none")
  }
}

rule "spring-apps-retiring" {
  resource = [
    "azurerm_spring_cloud_{accelerator,customized_accelerator,builder,build_pack_binding,certificate,custom_domain}",
    "azurerm_spring_cloud_{app,service,storage,configuration_service,dev_tool_portal,application_live_view}",
    "azurerm_spring_cloud_{active,build,container,java}_deployment",
    "azurerm_spring_cloud_{api_portal,api_portal_custom_domain,gateway,gateway_custom_domain,gateway_route_config}",
    "azurerm_spring_cloud_app_{cosmosdb,mysql,redis}_association",
    "azurerm_spring_cloud_{app_dynamics,application_insights,dynatrace,elastic,new_relic}_application_performance_monitoring",
  ]
  data   = "azurerm_spring_cloud_{app,service}"
  stage  = "cleanup"
  why    = "Azure retires Spring Apps on 31 May 2028."
  effect = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Move the apps to Container Apps or to Kubernetes."
  }
}
