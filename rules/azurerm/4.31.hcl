# Checked with a build of 4.74.0. The release comes from the provider's source and changelog.
provider = "hashicorp/azurerm"
since    = "4.31.0"

rule "api-management-names" {
  resource      = "azurerm_api_management"
  stage         = "cleanup"
  since         = "4.27.0"
  required_from = "5.0.0"
  why           = "Several arguments have new names, and the same meaning."
  differs = [
    "protocols.enable_http2",
    "security.enable_backend_ssl30",
    "security.enable_backend_tls10",
    "security.enable_backend_tls11",
    "security.enable_frontend_ssl30",
    "security.enable_frontend_tls10",
    "security.enable_frontend_tls11",
    "hostname_configuration.{developer_portal,management,portal,proxy,scm}.key_vault_id",
  ]

  rename "protocols.enable_http2" {
    to = "http2_enabled"
  }

  rename "security.enable_backend_ssl30" {
    to = "backend_ssl30_enabled"
  }

  rename "security.enable_backend_tls10" {
    to = "backend_tls10_enabled"
  }

  rename "security.enable_backend_tls11" {
    to = "backend_tls11_enabled"
  }

  rename "security.enable_frontend_ssl30" {
    to = "frontend_ssl30_enabled"
  }

  rename "security.enable_frontend_tls10" {
    to = "frontend_tls10_enabled"
  }

  rename "security.enable_frontend_tls11" {
    to = "frontend_tls11_enabled"
  }

  rename "hostname_configuration.{developer_portal,management,portal,proxy,scm}.key_vault_id" {
    to = "key_vault_certificate_id"
  }
}

rule "api-domain-certificate" {
  resource      = "azurerm_api_management_custom_domain"
  stage         = "cleanup"
  since         = "4.27.0"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs       = "{developer_portal,gateway,management,portal,scm}.key_vault_id"

  rename "{developer_portal,gateway,management,portal,scm}.key_vault_id" {
    to = "key_vault_certificate_id"
  }
}

rule "datadog-sign-on" {
  resource      = "azurerm_datadog_monitor_sso_configuration"
  stage         = "cleanup"
  since         = "4.23.0"
  required_from = "5.0.0"
  why           = "The argument has a new name, and the same meaning."
  differs       = "single_sign_on_enabled"

  rename "single_sign_on_enabled" {
    to = "single_sign_on"
  }
}

rule "diagnostic-metrics" {
  resource      = "azurerm_monitor_diagnostic_setting"
  stage         = "cleanup"
  required_from = "5.0.0"
  why           = "A diagnostic setting now lists only the metrics that are switched on."

  rewrite {
    takes     = "metric"
    otherwise = "Write an `enabled_metric` block, with only `category`, for each metric that is switched on."

    write {
      enabled_metric {
        _each = old.metric
        _when = coalesce(old.enabled, true)
        _copy = ["category"]
      }
    }
  }

  keeps {
    equal = (
      toset([for metric in old.metric : metric.category if metric.enabled != false]) ==
      toset(new.enabled_metric.category)
    )
  }
}
