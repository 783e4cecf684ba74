# The minor releases of version 5, from the changelog and the source at each tag.
provider = "hashicorp/vault"
guide    = "https://github.com/hashicorp/terraform-provider-vault/blob/main/CHANGELOG.md"

rule "snowflake-password" {
  resource = "vault_database_secret_backend_connection"
  since    = "5.1.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "Snowflake is ending logins with only a password."

  advise {
    set     = "snowflake.password"
    outcome = "note"
    remedy  = "Give the Snowflake user a key pair, and set `private_key_wo`."
  }
}

rule "tune-list" {
  resource = "vault_{auth_backend,github_auth_backend,jwt_auth_backend}"
  since    = "5.4.0"
  why      = "`tune` was a set, and is now a list. The provider also reads it back, so its token must be able to read the mount's `tune` path."

  change_type {
    paths = "tune"
    to    = "list"
  }
}

rule "later-tune-list" {
  resource   = "vault_{gcp,saml}_auth_backend"
  since      = "5.4.0"
  checked_in = "5.3.0"
  why        = "`tune` was a set, and is now a list. The provider also reads it back, so its token must be able to read the mount's `tune` path."

  change_type {
    paths = "tune"
    to    = "list"
  }
}

# Not pinned: the old value lets anyone log in with an empty password, where the directory allows such binds.
rule "deny-null-bind" {
  resource = "vault_ldap_auth_backend"
  since    = "5.5.0"
  why      = "`deny_null_bind` is now true where it is not set, as in Vault itself."
  effect   = "changes_in_place"

  advise {
    unset       = "deny_null_bind"
    stays_valid = true
    remedy      = "Accept the change, which refuses logins with an empty password."
  }
}

rule "totp-attempts" {
  resource = "vault_mfa_totp"
  since    = "5.7.0"
  why      = "`max_validation_attempts` is new, with a default of 5. If Vault reports another value or none, the method is replaced, and its users must enrol again."
  effect   = "replaces"

  advise {
    unset       = "max_validation_attempts"
    stays_valid = true
    remedy      = "Set it to the value that Vault reports, or put it in `ignore_changes`."
  }
}

# Not pinned: the state has no value, so `false` in the code replaces the certificate too.
rule "reissued-certificate" {
  resource = "vault_pki_secret_backend_{cert,sign}"
  since    = "5.8.0"
  why      = "`remove_roots_from_chain` is new, and nothing adds it to the state. Setting its default issues the certificate anew."
  effect   = "replaces"

  ignore "remove_roots_from_chain" {}
}

rule "okta-names" {
  resource = "vault_okta_auth_backend"
  since    = "5.8.0"
  stage    = "cleanup"
  why      = "`organization` and `token` are now `org_name` and `api_token`, as in Vault's API."
  differs  = ["organization", "org_name", "token", "api_token"]

  rename "organization" {
    to = "org_name"
  }

  rename "token" {
    to = "api_token"
  }
}

rule "elasticsearch-insecure-missing" {
  resource   = "vault_database_secret_backend_connection"
  since      = "5.8.0"
  until      = "5.9.0"
  checked_in = "5.7.0"
  effect     = "none"
  why        = "5.8 alone has no `insecure` in an `elasticsearch` block."

  advise {
    set    = "elasticsearch.insecure"
    remedy = "Aim at 5.9 or later."
  }
}

rule "elasticsearch-insecure" {
  resource   = "vault_database_secret{_backend_connection,s_mount}"
  since      = "5.9.0"
  checked_in = "5.8.0"
  effect     = "changes_access"
  why        = "5.8 called an `elasticsearch` block's `insecure` `insecure_tls`, and did not send it to Vault. The old name is back."
  risk       = "The setting now takes effect. If it is true, Vault stops checking the server's certificate."

  rename "elasticsearch.insecure_tls" {
    to = "insecure"
  }
}

rule "rabbitmq-vhosts" {
  resource   = "vault_rabbitmq_secret_backend_role"
  since      = "5.9.0"
  checked_in = "5.8.0"
  why        = "The `vhost` and `vhost_topic` blocks were lists, and are now sets."

  change_type {
    paths = ["vhost", "vhost_topic", "vhost_topic.vhost"]
    to    = "set"
  }
}

rule "cf-password-version" {
  resource   = "vault_cf_auth_backend_config"
  since      = "5.9.0"
  checked_in = "5.8.0"
  why        = "`cf_password_wo_version` is new, and required. The password is sent again whenever it changes."

  fill "cf_password_wo_version" {
    value = 1
  }
}

rule "azure-role-expiration" {
  resource   = "vault_azure_secret_backend_static_role"
  since      = "5.9.0"
  stage      = "cleanup"
  checked_in = "5.8.0"
  effect     = "none"
  why        = "`expiration` is deprecated."

  advise {
    set     = "expiration"
    outcome = "note"
    remedy  = "Delete it. Vault reads the expiration from Azure."
  }
}

rule "external-ca-types" {
  resource   = "vault_pki_secret_backend_{acme_account,external_ca_order,external_ca_order_certificate,external_ca_order_challenge_fulfilled,external_ca_role}"
  data       = "vault_pki_secret_backend_external_ca_order_challenge"
  since      = "5.9.0"
  checked_in = "5.8.0"
  effect     = "none"
  why        = "The types for an external certificate authority, which came in 5.8, now start with `vault_pki_external_ca_secret_backend_`."

  advise {
    declared = true
    remedy   = "Give it the new type. For a resource, run `terraform state rm` on the old address, and import it under the new one."
  }
}

rule "bundle-defaults" {
  resource = "vault_pki_secret_backend_{cert,root_cert,root_sign_intermediate,sign}"
  since    = "5.10.0"
  until    = "5.10.1"
  why      = "5.10.0 adds settings for PKCS #12 and JKS bundles, whose defaults replace certificates that exist."
  effect   = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Aim at 5.10.1 or later."
  }
}

rule "token-resource" {
  resource = "vault_token"
  since    = "5.10.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "The resource `vault_token` keeps a token in the state, and is deprecated in favour of the ephemeral resource."

  advise {
    declared = true
    outcome  = "note"
    remedy   = "If the token need not outlive the run, make it `ephemeral \"vault_token\"`. Deleting the resource revokes its token."
  }
}

rule "gcp-sync-keys" {
  resource   = "vault_secrets_sync_gcp_destination"
  since      = "5.11.0"
  stage      = "cleanup"
  checked_in = "5.11.0"
  effect     = "none"
  why        = "`global_kms_key`, `locational_kms_keys` and `replication_locations` are deprecated."

  advise {
    set     = ["global_kms_key", "locational_kms_keys", "replication_locations"]
    outcome = "note"
    remedy  = "Once the server is Vault Enterprise 2.2 or later, use `kms_key_id` and `replica_regions`."
  }
}
