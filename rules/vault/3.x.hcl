# The minor releases of version 3, from the changelog and the source at each tag.
provider = "hashicorp/vault"
guide    = "https://github.com/hashicorp/terraform-provider-vault/blob/main/CHANGELOG.md"

rule "intermediate-ca-chain" {
  resource = "vault_pki_secret_backend_root_sign_intermediate"
  since    = "3.3.0"
  effect   = "none"
  why      = "`ca_chain` was a string, and is now a list of certificates."

  advise {
    read        = "ca_chain"
    stays_valid = true
    outcome     = "manual"
    remedy      = "Where one text is needed, use `join(\"\\n\", ….ca_chain)`, or `certificate_bundle`."
  }
}

rule "auto-rotate-period" {
  resource      = "vault_transit_secret_backend_key"
  since         = "3.5.0"
  stage         = "cleanup"
  required_from = "4.0.0"
  checked_in    = "3.25.0"
  why           = "`auto_rotate_interval` is now `auto_rotate_period`, as in Vault's API. Both are in seconds."

  rename "auto_rotate_interval" {
    to = "auto_rotate_period"
  }
}

rule "user-key-config" {
  resource      = "vault_ssh_secret_backend_role"
  since         = "3.5.0"
  stage         = "cleanup"
  required_from = "4.0.0"
  why           = "The map `allowed_user_key_lengths` is now an `allowed_user_key_config` block for each type of key."

  rewrite {
    takes = "allowed_user_key_lengths"

    write {
      allowed_user_key_config {
        _over_map = old.allowed_user_key_lengths

        type    = key
        lengths = [item]
      }
    }
  }

  keeps {
    equal = [
      toset([for type, length in old.allowed_user_key_lengths : type]) == toset(new.allowed_user_key_config.type),
      toset([for type, length in old.allowed_user_key_lengths : length]) == toset(flatten([new.allowed_user_key_config.lengths])),
    ]
  }
}

rule "serial-number" {
  resource      = "vault_pki_secret_backend_{root_cert,root_sign_intermediate,sign}"
  since         = "3.6.0"
  stage         = "cleanup"
  required_from = "4.0.0"
  why           = "`serial` is now `serial_number`, with the same value."

  redirect "serial" {
    to = new.serial_number
  }
}

rule "auth-path-slashes" {
  resource = "vault_auth_backend"
  since    = "3.7.0"
  effect   = "none"
  why      = "An auth method's `path` may no longer start or end with a slash."

  advise {
    set      = "path"
    matching = "{/*,*/}"
    remedy   = "Delete the slash. One at the end makes no difference to the mount, but check the code that builds on `path`."
  }
}

rule "namespace-path-slash" {
  resource = "vault_namespace"
  since    = "3.7.0"
  effect   = "none"
  why      = "A namespace's `path` may no longer start with a slash."

  advise {
    set      = "path"
    matching = "/*"
    remedy   = "Delete the slash, and check that the plan keeps the namespace: from 3.12, another `path` replaces it."
  }
}

rule "kv-secret-nesting" {
  resource   = "vault_kv_secret"
  since      = "3.8.2"
  checked_in = "3.8.2"
  why        = "From 3.7.0 to 3.8.1, `vault_kv_secret` stored its values under a key `data`. It now stores them at the top."
  effect     = "disrupts"

  advise {
    declared    = true
    introduced  = "3.7.0"
    stays_valid = true
    remedy      = "Have whatever reads the secret accept both layouts before you apply."
  }
}

# Not pinned: the state has no value, so `false` in the code replaces the request too.
rule "new-intermediate-key" {
  resource = "vault_pki_secret_backend_intermediate_cert_request"
  since    = "3.11.0"
  why      = "`add_basic_constraints` is new, and nothing adds it to the state. Setting its default makes a new key and request, and so a new intermediate authority."
  effect   = "replaces"

  ignore "add_basic_constraints" {}
}

rule "active-directory" {
  resource = "vault_ad_secret_{backend,library,role}"
  data     = "vault_ad_access_credentials"
  since    = "3.16.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "The Active Directory secrets engine is deprecated in favour of the LDAP one."

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Mount a `vault_ldap_secret_backend` with `schema = \"ad\"`, and move the roles and their clients to it. It is another engine, so no state carries over."
  }
}

rule "ldap-page-size" {
  resource = "vault_ldap_auth_backend"
  since    = "3.17.0"
  why      = "`max_page_size` is new. Its default, -1, turns paged searches off, whatever the Vault server had chosen."
  effect   = "changes_in_place"

  advise {
    unset       = "max_page_size"
    stays_valid = true
    remedy      = "If the plan changes it, set it to the value that it has."
  }
}
