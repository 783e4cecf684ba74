provider = "exoscale/exoscale"
since    = "0.68.0"
guide    = "https://registry.terraform.io/providers/exoscale/exoscale/latest/docs/guides/migration-of-dbaas-from-v0_67_x-to-v0_68_x"

rule "database-settings" {
  resource = ["exoscale_database", "exoscale_dbaas"]
  why      = <<-TEXT
    Each database type's block is now an object. The guide leaves out `exoscale_database` and the blocks inside
    `opensearch`, and its `kafka_rest_enabled` is really `enable_kafka_rest`.
  TEXT

  to_object "grafana" {
    presence = "unchanged"
    keys     = ["grafana_settings", "ip_filter"]
  }

  to_object "kafka" {
    presence = "unchanged"
    keys = [
      "enable_cert_auth", "enable_kafka_connect", "enable_kafka_rest", "enable_sasl_auth", "enable_schema_registry",
      "ip_filter", "kafka_connect_settings", "kafka_rest_settings", "kafka_settings", "schema_registry_settings",
      "version",
    ]
  }

  to_object "mysql" {
    presence = "unchanged"
    keys     = ["admin_password", "admin_username", "backup_schedule", "ip_filter", "mysql_settings", "version"]
  }

  to_object "opensearch" {
    presence = "unchanged"
    keys = [
      "fork_from_service", "ip_filter", "keep_index_refresh_interval", "max_index_count", "recovery_backup_name",
      "settings", "version",
    ]

    to_object "dashboards" {
      presence = "unchanged"
      keys     = ["enabled", "max_old_space_size", "request_timeout"]
    }

    to_object "index_template" {
      presence = "unchanged"
      keys     = ["mapping_nested_objects_limit", "number_of_replicas", "number_of_shards"]
    }

    to_list "index_pattern" {
      keys = ["max_index_count", "pattern", "sorting_algorithm"]
    }
  }

  to_object "pg" {
    presence = "unchanged"
    keys = [
      "admin_password", "admin_username", "backup_schedule", "ip_filter", "pg_settings", "pgbouncer_settings",
      "pglookout_settings", "version",
    ]
  }

  to_object "valkey" {
    presence = "unchanged"
    keys     = ["ip_filter", "valkey_settings"]
  }
}
