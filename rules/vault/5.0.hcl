provider = "hashicorp/vault"
since    = "5.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/vault/latest/docs/guides/version_5_upgrade"

steps = [
  "Do not pass `-refresh=false` to the first plan and apply. Secrets engines have new arguments that only a refresh fills in, and without them the plan replaces the mount, with all that is in it.",
  "Check your versions: the provider's makers support version 5 on Terraform 1.11 and later, and test it on recent Vault servers only.",
  {
    text    = "`vault_kv_secret_v2` no longer reads a secret back, so a plan does not show or undo a change that was made outside Terraform."
    if_used = "vault_kv_secret_v2"
  },
]

recommended "5.2.1" {
  why = "5.0 and 5.1 create namespaces at the root, whatever `VAULT_NAMESPACE` says. Before 5.2.1, some `auth_login_*` blocks are refused."
}

rule "kv-secret-data" {
  resource   = "vault_kv_secret_v2"
  checked_in = "4.8.0"
  effect     = "none"
  why        = "`data` is no longer read from Vault, and is now always empty. `data_json` has the values that the code gave."
  risk       = "`data` gave each value as a string, and JSON for one that was none. Check the uses of values that are not strings."

  redirect "data" {
    to          = jsondecode(new.data_json)
    stays_valid = true
  }
}

rule "kv-secret-lookup" {
  data       = "vault_kv_secret_v2"
  stage      = "cleanup"
  checked_in = "5.0.0"
  effect     = "none"
  why        = "The data source `vault_kv_secret_v2` puts the secret into the state, and is deprecated in favour of the ephemeral resource."

  advise {
    declared = true
    outcome  = "note"
    remedy   = "If only provider blocks and write-only arguments take its values, make it `ephemeral \"vault_kv_secret_v2\"`. That needs Terraform 1.10."
  }
}

rule "okta-ttl" {
  resource = "vault_okta_auth_backend"
  why      = "`ttl` and `max_ttl` are gone. `token_ttl` and `token_max_ttl` have taken their place since 4.3."

  remove {
    arguments = ["ttl", "max_ttl"]
    values    = ["0", "0s"]
    reason    = "it was the default"
    otherwise = "Give it in seconds, as `token_ttl` or `token_max_ttl`. If you only delete it, tokens get the mount's default lifetime."
  }
}

rule "azure-graph-api" {
  resource   = "vault_azure_secret_backend"
  checked_in = "4.8.0"
  why        = "`use_microsoft_graph_api` is gone."

  remove {
    arguments = "use_microsoft_graph_api"
    reason    = "Vault 1.12 and later always use Microsoft Graph"
  }
}

rule "client-certificate" {
  provider_block = true
  effect         = "none"
  why            = "A `client_auth` block must now have both of its files, and takes neither from the environment."

  advise {
    unset  = "client_auth.{cert_file,key_file}"
    remedy = "Set both, or delete the block and set `VAULT_CLIENT_CERT` and `VAULT_CLIENT_KEY`."
  }
}
