# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

# An app shows its system only through its runtime or its plan.

rule "app-service-windows-5" {
  resource = "azurerm_app_service"
  why      = "There is now a type for the web apps of each system."
  effect   = "none"
  risk     = <<-TEXT
    The new type manages much that the old one left as it was: FTP, app settings, logs, authentication, IP restrictions,
    public access and the integration with a virtual network. Where the plan changes one, set the value that the app has.
  TEXT

  become "azurerm_windows_web_app" {
    when = (
      written(old.site_config.linux_fx_version) ? false :
      coalesce(argument_of(old.app_service_plan_id, "azurerm_{app_service,service}_plan.id", "os_type"), "Windows") == "Windows" &&
      !coalesce(argument_of(old.app_service_plan_id, "azurerm_{app_service,service}_plan.id", "reserved"), false) &&
      !coalesce(argument_of(old.app_service_plan_id, "azurerm_{app_service,service}_plan.id", "is_xenon"), false)
    )
    import = "${id_of("azurerm_resource_group", { name = old.resource_group_name }, "/subscriptions/${provider_data("azurerm_client_config.subscription_id")}/resourceGroups/${item}")}/providers/Microsoft.Web/sites/${old.name}"

    # With IP restrictions, the new type would by default let in whoever matches none of them.
    lacks = [
      "auth_settings.additional_login_params",
      "backup.schedule.retention_period_in_days",
      "site_config.{ip_restriction,scm_ip_restriction,auto_swap_slot_name,windows_fx_version,linux_fx_version}",
      "site_config.{java_container,java_container_version,java_version,php_version,python_version}",
      "site_credential.username",
      "source_control",
    ]

    only_if = (
      !is_dynamic(old.site_config) &&
      (!written(old.logs.application_logs) || written(old.logs.application_logs.file_system_level))
    )
    otherwise = <<-TEXT
      Change the type to `azurerm_windows_web_app`. Give `service_plan_id` for `app_service_plan_id`, move the runtime to
      `site_config.application_stack`, and set `always_on`, which now defaults to true. With IP restrictions, set
      `ip_restriction_default_action = "Deny"`. Then run `terraform state rm` on the old address, and import the app at the
      new one; nothing is destroyed.
    TEXT

    rewrite {
      takes = "app_service_plan_id"

      write {
        service_plan_id = old.app_service_plan_id

        site_config {
          _when     = !written(old.site_config)
          always_on = false
        }
      }
    }

    rewrite {
      takes = ["client_cert_enabled", "client_cert_mode"]

      write {
        client_certificate_enabled = old.client_cert_enabled
        client_certificate_mode    = old.client_cert_mode
      }
    }

    rewrite "logs" {
      takes = ["detailed_error_messages_enabled", "failed_request_tracing_enabled"]

      write {
        detailed_error_messages = old.detailed_error_messages_enabled
        failed_request_tracing  = old.failed_request_tracing_enabled
      }
    }

    rewrite {
      takes  = "site_config"
      drops  = "site_config.scm_type"
      reason = "the new type does not set that, and the app keeps what it has"
      unread = [
        "site_config.{acr_use_managed_identity_credentials,acr_user_managed_identity_client_id,dotnet_framework_version}",
        "site_config.{min_tls_version,number_of_workers,use_32_bit_worker_process}",
      ]

      write {
        site_config {
          _each                                         = old.site_config
          always_on                                     = coalesce(old.always_on, false)
          use_32_bit_worker                             = coalesce(old.use_32_bit_worker_process, false)
          minimum_tls_version                           = old.min_tls_version
          worker_count                                  = old.number_of_workers
          container_registry_use_managed_identity       = old.acr_use_managed_identity_credentials
          container_registry_managed_identity_client_id = old.acr_user_managed_identity_client_id
          health_check_path                             = old.health_check_path
          health_check_eviction_time_in_min             = old.health_check_path == null ? null : 10
          _copy = [
            "app_command_line", "cors", "default_documents", "ftps_state", "http2_enabled", "local_mysql_enabled",
            "managed_pipeline_mode", "remote_debugging_enabled", "remote_debugging_version", "scm_use_main_ip_restriction",
            "vnet_route_all_enabled", "websockets_enabled",
          ]

          application_stack {
            _when          = written(old.dotnet_framework_version)
            dotnet_version = old.dotnet_framework_version
          }
        }
      }
    }

    redirect "default_site_hostname" {
      to = new.default_hostname
    }

    redirect "app_service_plan_id" {
      to = new.service_plan_id
    }
  }

  keeps {
    equal = [
      old.app_service_plan_id.name == new.service_plan_id.name,
      (old.client_cert_enabled == true) == (new.client_certificate_enabled == true),
      coalesce(old.client_cert_mode, "Required") == new.client_certificate_mode,
      (old.logs.detailed_error_messages_enabled == true) == (new.logs.detailed_error_messages == true),
      (old.logs.failed_request_tracing_enabled == true) == (new.logs.failed_request_tracing == true),
      (old.site_config.always_on == true) == new.site_config.always_on,
      coalesce(old.site_config.min_tls_version, "1.2") == new.site_config.minimum_tls_version,
      coalesce(old.site_config.use_32_bit_worker_process, old.site_config.always_on == null) == new.site_config.use_32_bit_worker,
      old.site_config.number_of_workers == new.site_config.worker_count,
      (old.site_config.acr_use_managed_identity_credentials == true) == new.site_config.container_registry_use_managed_identity,
      old.site_config.acr_user_managed_identity_client_id == new.site_config.container_registry_managed_identity_client_id,
    ]
  }

  keeps "site_config" {
    when  = old.linux_fx_version == null && new.application_stack.dotnet_version != null
    equal = old.dotnet_framework_version == new.application_stack.dotnet_version
  }
}

rule "app-service-linux-5" {
  resource = "azurerm_app_service"
  why      = "There is now a type for the web apps of each system."
  effect   = "none"
  risk     = <<-TEXT
    The new type manages much that the old one left as it was: FTP, app settings, logs, authentication, IP restrictions,
    public access and the integration with a virtual network. Where the plan changes one, set the value that the app has.
  TEXT

  become "azurerm_linux_web_app" {
    when = (
      written(old.site_config.linux_fx_version) ? true :
      argument_of(old.app_service_plan_id, "azurerm_{app_service,service}_plan.id", "os_type") == "Linux" ||
      argument_of(old.app_service_plan_id, "azurerm_{app_service,service}_plan.id", "reserved")
    )
    import = "${id_of("azurerm_resource_group", { name = old.resource_group_name }, "/subscriptions/${provider_data("azurerm_client_config.subscription_id")}/resourceGroups/${item}")}/providers/Microsoft.Web/sites/${old.name}"

    # With IP restrictions, the new type would by default let in whoever matches none of them.
    lacks = [
      "auth_settings.additional_login_params",
      "backup.schedule.retention_period_in_days",
      "site_config.{ip_restriction,scm_ip_restriction,auto_swap_slot_name,windows_fx_version}",
      "site_config.{java_container,java_container_version,java_version,php_version,python_version}",
      "site_credential.username",
      "source_control",
    ]

    # The settings of an app with an image may hold its registry's password, which the new type would clear.
    only_if = (
      !is_dynamic(old.site_config) &&
      (!written(old.logs.application_logs) || written(old.logs.application_logs.file_system_level)) &&
      (!written(old.site_config.linux_fx_version) || is_literal(old.site_config.linux_fx_version) && (
        contains(["DOTNETCORE", "NODE", "PHP", "PYTHON"], upper(split("|", old.site_config.linux_fx_version)[0])) ||
        contains(["JAVA", "TOMCAT"], upper(split("|", old.site_config.linux_fx_version)[0])) && length(split("-", old.site_config.linux_fx_version)) == 2 ||
        upper(split("|", old.site_config.linux_fx_version)[0]) == "DOCKER" && !written(old.app_settings)
      ))
    )
    otherwise = <<-TEXT
      Change the type to `azurerm_linux_web_app`. Give `service_plan_id` for `app_service_plan_id`, move the runtime to
      `site_config.application_stack`, and set `always_on`, which now defaults to true. With IP restrictions, set
      `ip_restriction_default_action = "Deny"`. Then run `terraform state rm` on the old address, and import the app at the
      new one; nothing is destroyed.
    TEXT

    rewrite {
      takes = "app_service_plan_id"

      write {
        service_plan_id = old.app_service_plan_id

        site_config {
          _when     = !written(old.site_config)
          always_on = false
        }
      }
    }

    rewrite {
      takes = ["client_cert_enabled", "client_cert_mode"]

      write {
        client_certificate_enabled = old.client_cert_enabled
        client_certificate_mode    = old.client_cert_mode
      }
    }

    rewrite "logs" {
      takes = ["detailed_error_messages_enabled", "failed_request_tracing_enabled"]

      write {
        detailed_error_messages = old.detailed_error_messages_enabled
        failed_request_tracing  = old.failed_request_tracing_enabled
      }
    }

    rewrite {
      takes  = "site_config"
      drops  = ["site_config.scm_type", "site_config.dotnet_framework_version"]
      reason = "the new type does not set that, and the app keeps what it has"
      unread = [
        "site_config.{acr_use_managed_identity_credentials,acr_user_managed_identity_client_id,dotnet_framework_version}",
        "site_config.{linux_fx_version,min_tls_version,number_of_workers,use_32_bit_worker_process}",
      ]

      write {
        site_config {
          _each                                         = old.site_config
          always_on                                     = coalesce(old.always_on, false)
          use_32_bit_worker                             = coalesce(old.use_32_bit_worker_process, false)
          minimum_tls_version                           = old.min_tls_version
          worker_count                                  = old.number_of_workers
          container_registry_use_managed_identity       = old.acr_use_managed_identity_credentials
          container_registry_managed_identity_client_id = old.acr_user_managed_identity_client_id
          health_check_path                             = old.health_check_path
          health_check_eviction_time_in_min             = old.health_check_path == null ? null : 10
          _copy = [
            "app_command_line", "cors", "default_documents", "ftps_state", "http2_enabled", "local_mysql_enabled",
            "managed_pipeline_mode", "remote_debugging_enabled", "remote_debugging_version", "scm_use_main_ip_restriction",
            "vnet_route_all_enabled", "websockets_enabled",
          ]

          application_stack {
            _when          = contains(["DOTNETCORE", "NODE", "PHP", "PYTHON"], upper(split("|", old.linux_fx_version)[0]))
            dotnet_version = upper(split("|", old.linux_fx_version)[0]) == "DOTNETCORE" ? split("|", old.linux_fx_version)[1] : null
            node_version   = upper(split("|", old.linux_fx_version)[0]) == "NODE" ? split("|", old.linux_fx_version)[1] : null
            php_version    = upper(split("|", old.linux_fx_version)[0]) == "PHP" ? split("|", old.linux_fx_version)[1] : null
            python_version = upper(split("|", old.linux_fx_version)[0]) == "PYTHON" ? split("|", old.linux_fx_version)[1] : null
          }

          # Such as TOMCAT|9.0-java17.
          application_stack {
            _when               = contains(["JAVA", "TOMCAT"], upper(split("|", old.linux_fx_version)[0]))
            java_server         = upper(split("|", old.linux_fx_version)[0])
            java_server_version = split("-", split("|", old.linux_fx_version)[1])[0]
            java_version        = replace(replace(split("-", split("|", old.linux_fx_version)[1])[1], "java", ""), "jre", "")
          }

          # The first part of an image's name is a registry if it has a dot.
          application_stack {
            _when               = upper(split("|", old.linux_fx_version)[0]) == "DOCKER" && length(split("/", split("|", old.linux_fx_version)[1])) > 1 && length(split(".", split("/", split("|", old.linux_fx_version)[1])[0])) > 1
            docker_registry_url = "https://${split("/", split("|", old.linux_fx_version)[1])[0]}"
            docker_image_name   = replace(split("|", old.linux_fx_version)[1], "${split("/", split("|", old.linux_fx_version)[1])[0]}/", "")
          }

          application_stack {
            _when               = upper(split("|", old.linux_fx_version)[0]) == "DOCKER" && (length(split("/", split("|", old.linux_fx_version)[1])) == 1 || length(split(".", split("/", split("|", old.linux_fx_version)[1])[0])) == 1)
            docker_registry_url = "https://index.docker.io"
            docker_image_name   = split("|", old.linux_fx_version)[1]
          }
        }
      }
    }

    redirect "default_site_hostname" {
      to = new.default_hostname
    }

    redirect "app_service_plan_id" {
      to = new.service_plan_id
    }
  }

  keeps {
    equal = [
      old.app_service_plan_id.name == new.service_plan_id.name,
      (old.client_cert_enabled == true) == (new.client_certificate_enabled == true),
      coalesce(old.client_cert_mode, "Required") == new.client_certificate_mode,
      (old.logs.detailed_error_messages_enabled == true) == (new.logs.detailed_error_messages == true),
      (old.logs.failed_request_tracing_enabled == true) == (new.logs.failed_request_tracing == true),
      (old.site_config.always_on == true) == new.site_config.always_on,
      coalesce(old.site_config.min_tls_version, "1.2") == new.site_config.minimum_tls_version,
      coalesce(old.site_config.use_32_bit_worker_process, old.site_config.always_on == null) == new.site_config.use_32_bit_worker,
      old.site_config.number_of_workers == new.site_config.worker_count,
      (old.site_config.acr_use_managed_identity_credentials == true) == new.site_config.container_registry_use_managed_identity,
      old.site_config.acr_user_managed_identity_client_id == new.site_config.container_registry_managed_identity_client_id,
    ]
  }

  keeps "site_config" {
    when = old.linux_fx_version != null
    equal = replace(lower(old.linux_fx_version), "-jre", "-java") == lower(
      new.application_stack.dotnet_version != null ? "dotnetcore|${new.application_stack.dotnet_version}" :
      new.application_stack.node_version != null ? "node|${new.application_stack.node_version}" :
      new.application_stack.php_version != null ? "php|${new.application_stack.php_version}" :
      new.application_stack.python_version != null ? "python|${new.application_stack.python_version}" :
      new.application_stack.java_server != null ? "${new.application_stack.java_server}|${new.application_stack.java_server_version}-java${new.application_stack.java_version}" :
      new.application_stack.docker_registry_url == "https://index.docker.io" ? "docker|${new.application_stack.docker_image_name}" :
      "docker|${replace(new.application_stack.docker_registry_url, "https://", "")}/${new.application_stack.docker_image_name}"
    )
  }
}

rule "app-service-system-5" {
  resource = "azurerm_app_service"
  why      = "There is now a type for the web apps of each system, and the code does not show which one this app needs."
  effect   = "none"

  # Where the plan is not in sight, this cannot be worked out, and so may be true.
  advise {
    declared = true
    when = (
      written(old.site_config.linux_fx_version) ? false :
      argument_of(old.app_service_plan_id, "azurerm_{app_service,service}_plan.id", "os_type") == "WindowsContainer" ||
      !coalesce(argument_of(old.app_service_plan_id, "azurerm_{app_service,service}_plan.id", "reserved"), false) &&
      argument_of(old.app_service_plan_id, "azurerm_{app_service,service}_plan.id", "is_xenon")
    )
    remedy = <<-TEXT
      Change the type to `azurerm_linux_web_app` or `azurerm_windows_web_app`, as its plan is. Give `service_plan_id` for
      `app_service_plan_id`, move the runtime to `site_config.application_stack`, and set `always_on`, which now
      defaults to true. With IP restrictions, set
      `ip_restriction_default_action = "Deny"`. Then run `terraform state rm` on the old address, and import the app at the
      new one; nothing is destroyed.
    TEXT
  }
}
