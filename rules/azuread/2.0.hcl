# Checked against the schemas of 1.5.0 and 2.53.1, and the source of 1.6.0 and 2.0.0.
provider = "hashicorp/azuread"
since    = "2.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/azuread/latest/docs/guides/microsoft-graph"

steps = [
  "Version 2 calls Microsoft Graph. If Terraform signs in as a service principal, first grant it the Microsoft Graph permissions that the guide lists, such as `Application.ReadWrite.All` and `Group.ReadWrite.All`.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
]

rule "graph-switch" {
  provider_block = true
  why            = "The provider now always calls Microsoft Graph."

  remove {
    arguments = "use_microsoft_graph"
    reason    = "there is no other API to choose"
  }
}

rule "metadata-host" {
  provider_block = true
  until          = "2.35.0"
  why            = "`metadata_host` is gone until 2.35."

  gone {
    paths  = "metadata_host"
    remedy = "Name the cloud in `environment`, or upgrade to 2.35 or later."
  }
}

rule "display-name" {
  resource = "azuread_{application,group}"
  data     = "azuread_{application,group}"
  why      = "`name` is now `display_name`."

  rename "name" {
    to = "display_name"
  }
}

rule "group-names" {
  data = "azuread_groups"
  why  = "`names` is now `display_names`."

  rename "names" {
    to = "display_names"
  }
}

rule "security-group" {
  resource = "azuread_group"
  why      = "A group must now say which kind it is. Version 1 made only security groups."
  differs  = ["security_enabled", "mail_enabled"]
  adds     = ["security_enabled", "mail_enabled"]

  fill "security_enabled" {
    value = true
    when  = !written(old.mail_enabled)
  }
}

rule "no-group-owners" {
  resource = "azuread_group"
  until    = "3.0.0"
  why      = "Version 2 refuses an empty list of `owners`."

  remove {
    arguments  = "owners"
    only_empty = true
  }
}

rule "password-value" {
  resource = "azuread_{application,service_principal}_password"
  effect   = "none"
  why      = <<-TEXT
    Microsoft Graph makes up each secret itself, so `value` is now only an output. A password that exists keeps its
    secret, in the directory and in the state.
  TEXT
  risk     = <<-TEXT
    Check that the plan does not replace the password. The next one gets its secret from Azure, so replacing the random
    value no longer rotates it. Use `rotate_when_changed` for that; adding it rotates the secret once.
  TEXT
  differs  = "value"

  read_back "value" {
    from      = ["random_{password,string,uuid}.result", "random_{string,uuid}.id", "random_id.{b64_std,b64_url,hex}"]
    otherwise = <<-TEXT
      Delete `value`, which leaves the present secret as it is. Then have all that needs the secret read this
      resource's `value`: whenever the password is created again, Azure chooses another secret.
    TEXT
  }
}

rule "password-key-id" {
  resource = "azuread_{application,service_principal}_password"
  why      = "Microsoft Graph chooses a password's key id, so `key_id` is now only an output."
  differs  = "key_id"

  remove {
    arguments      = "key_id"
    stays_readable = true
    reason         = "the state keeps it"
    risk           = "A password that is created again gets another key id. Whatever needs it should read this resource's `key_id`."
  }
}

rule "password-description" {
  resource = "azuread_{application,service_principal}_password"
  why      = "A password's `description` is now its `display_name`."

  rename "description" {
    to = "display_name"
  }
}

rule "password-dates" {
  resource = "azuread_service_principal_password"
  until    = "2.14.0"
  why      = "Until 2.14, a service principal's password cannot be given a name or dates."

  gone {
    paths          = ["display_name", "start_date", "end_date", "end_date_relative"]
    stays_readable = true
    remedy         = "Upgrade to 2.14 or later, which takes them again."
  }
}

rule "principal-scopes" {
  resource = "azuread_service_principal"
  data     = "azuread_service_principal"
  why      = "`oauth2_permissions` is now `oauth2_permission_scopes`, and `is_enabled` is now `enabled`."

  rename "oauth2_permissions" {
    to = "oauth2_permission_scopes"
  }

  rename "app_roles.is_enabled" {
    to = "enabled"
  }

  gone {
    paths          = "oauth2_permission_scopes"
    stays_readable = true
    remedy         = "Delete the block. It had no effect, since a principal's scopes are those of its application."
  }

  change_type {
    paths = "app_roles.allowed_member_types"
    to    = "list"
  }
}

# Other rules rename the list in the same pass, so no schema has both of these names.
rule "scope-flag" {
  resource   = "azuread_service_principal"
  data       = "azuread_{application,service_principal}"
  checked_in = "2.0.0"
  why        = "A scope's `is_enabled` is now `enabled`."

  rename "oauth2_permissions.is_enabled" {
    to = "enabled"
  }
}

rule "owners" {
  resource = "azuread_{application,service_principal}"
  why      = <<-TEXT
    Version 2 removes the owners that the code does not list, which is all of them if it has no `owners`. One of them is
    often the identity that runs Terraform.
  TEXT
  effect   = "changes_access"
  risk     = <<-TEXT
    The entry keeps the owners that exist, and a new resource gets none. If Terraform has only
    `Application.ReadWrite.OwnedBy`, list the owners instead, with its own object id among them.
  TEXT

  ignore "owners" {
    otherwise = "Set `owners` to those that `terraform state show` or the portal lists."
  }
}

rule "principal-settings" {
  resource = "azuread_service_principal"
  why      = <<-TEXT
    Version 2 manages more of a service principal, and undoes what was set outside Terraform: its single sign-on, its
    notes, or a block on signing in.
  TEXT
  effect   = "changes_access"
  differs  = ["account_enabled", "tags"]
  adds     = ["account_enabled", "description", "notes", "owners", "use_existing"]

  advise {
    declared    = true
    when        = is_imported()
    stays_valid = true
    remedy      = "If it is also edited elsewhere, copy what the plan removes into the code, or add it to `ignore_changes`."
  }
}

rule "user-names" {
  resource = "azuread_user"
  data     = "azuread_user"
  why      = "Three properties of a user have the names that Microsoft Graph gives them."

  rename "immutable_id" {
    to = "onpremises_immutable_id"
  }

  rename "mobile" {
    to = "mobile_phone"
  }

  rename "physical_delivery_office_name" {
    to = "office_location"
  }
}

rule "user-list" {
  data = "azuread_users"
  why  = "`immutable_id` is now `onpremises_immutable_id`."

  rename "users.immutable_id" {
    to = "onpremises_immutable_id"
  }
}

rule "user-profile" {
  resource = "azuread_user"
  why      = <<-TEXT
    Version 1 kept the parts of a profile that the code did not set, such as `department` or the `usage_location` that
    licences need. Version 2 clears them, and resets the password policy.
  TEXT
  effect   = "loses_data"

  differs = [
    "{city,company_name,country,department,given_name,job_title,mobile_phone,office_location}",
    "{postal_code,state,street_address,surname,usage_location}",
    "{disable_password_expiration,disable_strong_password,show_in_address_list}",
  ]

  advise {
    declared    = true
    stays_valid = true
    remedy      = "If profiles are also edited outside Terraform, copy what the plan removes into the code, or add it to `ignore_changes`."
  }
}

rule "domain-flags" {
  data = "azuread_domains"
  why  = "The flags of a domain have lost their `is_`."

  rename "domains.is_default" {
    to = "default"
  }

  rename "domains.is_initial" {
    to = "initial"
  }

  rename "domains.is_verified" {
    to = "verified"
  }
}
