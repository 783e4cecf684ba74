provider = "hashicorp/vault"

harmless "service-default" {
  why = "Older releases left it to Vault, which chose this value."

  added = {
    "vault_approle_auth_backend_role.local_secret_ids"                                 = false
    "vault_aws_{auth_backend_client,secret_backend}.max_retries"                       = -1
    "vault_azure_auth_backend_config.max_retries"                                      = 3
    "vault_azure_auth_backend_config.max_retry_delay"                                  = 60
    "vault_azure_auth_backend_config.retry_delay"                                      = 4
    "vault_azure_secret_backend_role.explicit_max_ttl"                                 = "0"
    "vault_cert_auth_backend_role.ocsp_max_retries"                                    = 4
    "vault_cert_auth_backend_role.ocsp_this_update_max_age"                            = 0
    "vault_database_secret_backend_connection.cassandra.skip_verification"             = false
    "vault_database_secret_backend_connection.cassandra.socket_keep_alive"             = "0"
    "vault_database_secret{_backend_connection,s_mount}.elasticsearch.insecure{,_tls}" = false
    "vault_database_secret_backend_connection.oracle.disconnect_sessions"              = true
    "vault_database_secret_backend_connection.oracle.split_statements"                 = true
    "vault_database_secret_backend_connection.postgresql.password_authentication"      = "password"
    "vault_jwt_auth_backend.namespace_in_state"                                        = true
    "vault_jwt_auth_backend_role.user_claim_json_pointer"                              = false
    "vault_okta_auth_backend.token_type"                                               = "default"
    "vault_pki_secret_backend_crl_config.{auto_rebuild,enable_delta,ocsp_disable}"     = false
    "vault_pki_secret_backend_role.allow_wildcard_certificates"                        = true
    "vault_ssh_secret_backend_role.allow_empty_principals"                             = false
    "vault_transform_transformation.deletion_allowed"                                  = false
    "vault_transit_secret_backend_key.key_size"                                        = 0
  }

  changed = {
    "vault_azure_secret_backend_role.max_ttl"     = [null, "0"]
    "vault_pki_secret_backend_crl_config.disable" = [null, false]
  }
}

harmless "fixed-at-mount" {
  why = "Only a new mount can have it, and older releases never asked for it. A refresh puts it into the state."

  added = {
    "vault_aws_secret_backend.local"                                                                     = false
    "vault_{aws,azure,consul,gcp,nomad,rabbitmq,terraform_cloud}_secret_backend.external_entropy_access" = false
  }
}

harmless "provider-only" {
  why = "It tells the provider what to do on a later change or deletion, and is not sent to Vault."

  added = {
    "*.disable_remount"                                             = false
    "vault_generic_secret.delete_all_versions"                      = false
    "vault_identity_group.external_member_group_ids"                = false
    "vault_pki_secret_backend_cert.revoke_with_key"                 = false
    "vault_pki_secret_backend_{cert,root_sign_intermediate}.revoke" = false
  }
}

harmless "state-upgrade" {
  why = "From 4.4, a state upgrade fills in this value."

  added = {
    "vault_ssh_secret_backend_ca.key_type" = "ssh-rsa"
  }
}

harmless "never-read" {
  why = "Vault never gives the password back, so there was no value to keep."

  no_longer_computed = ["vault_ldap_auth_backend.bindpass"]
}
