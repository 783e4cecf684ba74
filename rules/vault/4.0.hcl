# There is no build of version 4. The names were checked in its source, and against the schemas of 3.0.1 and 5.9.0.
provider = "hashicorp/vault"
since    = "4.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/vault/latest/docs/guides/version_4_upgrade"

steps = [
  "Before you merge, let Terraform's Vault token read `sys/mounts/PATH` for each secrets engine and `sys/mounts/auth/PATH` for each auth method. The provider no longer lists `sys/mounts` and `sys/auth`, and a plan fails without those.",
  "Check that the Vault server is 1.11 or later.",
]

recommended "4.4.0" {
  why = "4.0 needs `sudo` to read an auth method, and before 4.4 a mount that was deleted outside Terraform fails the plan."
}

rule "organizational-units" {
  resource = "vault_cert_auth_backend_role"
  effect   = "changes_access"
  why      = "`allowed_organization_units` was a misspelling of `allowed_organizational_units`, and is gone."
  risk     = "Vault ignored the misspelled name, and will now enforce the list. Check that every client's certificate has one of these units."

  rename "allowed_organization_units" {
    to = "allowed_organizational_units"
  }
}

rule "consul-token-type" {
  resource = "vault_consul_secret_backend_role"
  why      = "`token_type` belonged to Consul's legacy ACL system, and is gone."

  remove {
    arguments = "token_type"
    values    = ["client"]
    reason    = "it was the default"
    otherwise = "For a management token, give the role the policy `global-management` in `consul_policies`."
  }
}

rule "member-group-name" {
  resource = "vault_identity_group_member_entity_ids"
  why      = "`group_name` could be out of date, and is gone."

  gone {
    paths  = "group_name"
    remedy = "Read `name` of the `vault_identity_group`, or `group_name` of the data source of that type."
  }
}

rule "ad-password-format" {
  resource   = "vault_ad_secret_backend"
  checked_in = "3.25.0"
  why        = "`length` and `formatter` are gone, in favour of password policies."

  gone {
    paths  = ["length", "formatter"]
    remedy = "Describe the passwords in a `vault_password_policy`, and name it in `password_policy`."
  }
}

rule "ldap-password-length" {
  resource   = "vault_ldap_secret_backend"
  checked_in = "3.25.0"
  why        = "`length` is gone, in favour of password policies."

  gone {
    paths  = "length"
    remedy = "Give the length in a `vault_password_policy`, and name it in `password_policy`."
  }
}

rule "ssh-ca-key-type" {
  resource = "vault_ssh_secret_backend_ca"
  since    = "4.3.0"
  until    = "4.4.0"
  why      = "4.3.0 adds `key_type` and does not put it into the state, so it replaces the SSH authority and its key."
  effect   = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Aim at 4.4 or later."
  }
}
