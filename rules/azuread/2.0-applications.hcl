provider = "hashicorp/azuread"
since    = "2.0.0"

rule "sign-in-audience" {
  resource = "azuread_application"
  data     = "azuread_application"
  why      = "`sign_in_audience` has taken the place of `available_to_other_tenants`."

  rename "available_to_other_tenants" {
    to    = "sign_in_audience"
    value = old ? "AzureADMultipleOrgs" : "AzureADMyOrg"
  }

  redirect "available_to_other_tenants" {
    to = new.sign_in_audience != "AzureADMyOrg"
  }

  keeps {
    equal = (old.available_to_other_tenants == true) == (new.sign_in_audience == "AzureADMultipleOrgs")
  }
}

rule "group-claims" {
  resource = "azuread_application"
  effect   = "none"
  why      = "`group_membership_claims` is now a set."

  rename "group_membership_claims" {
    to    = "group_membership_claims"
    value = [old]
  }

  redirect "group_membership_claims" {
    to          = join(",", new.group_membership_claims)
    stays_valid = true
  }

  keeps {
    equal = toset(old.group_membership_claims) == toset(new.group_membership_claims)
  }
}

rule "identifier-uris" {
  resource = "azuread_application"
  why      = "`identifier_uris` is now a set."

  change_type {
    paths = "identifier_uris"
    to    = "set"
  }
}

# It comes before `web`, which would take `reply_urls`.
rule "native-application" {
  resource = "azuread_application"
  effect   = "changes_in_place"
  why      = "An application no longer has a `type`. A native one is a public client, and has its redirect URIs in a block of that name."
  risk     = <<-TEXT
    Microsoft Graph lists each redirect URI under one platform. If the plan moves them from `web` to `public_client`,
    check that the clients sign in without a secret.
  TEXT

  rewrite {
    takes  = ["type", "public_client", "fallback_public_client_enabled", "reply_urls"]
    when   = old.type == "native"
    drops  = ["type", "public_client", "fallback_public_client_enabled"]
    reason = "a native application was a public client in any case"

    write {
      fallback_public_client_enabled = true

      public_client {
        _when         = written(old.reply_urls)
        redirect_uris = old.reply_urls
      }
    }
  }

  keeps {
    when = old.type == "native"
    equal = [
      (old.type == "native" || old.public_client == true) == new.fallback_public_client_enabled,
      toset(old.reply_urls) == toset(new.public_client.redirect_uris),
    ]
  }
}

rule "public-client" {
  resource = "azuread_application"
  effect   = "none"
  why      = "The flag `public_client` is now `fallback_public_client_enabled`, which is also all that `type` stood for."

  redirect "type" {
    to = new.fallback_public_client_enabled ? "native" : "webapp/api"
  }

  redirect "public_client" {
    to          = new.fallback_public_client_enabled
    stays_valid = true
  }

  rewrite {
    takes     = ["type", "public_client", "fallback_public_client_enabled"]
    when      = is_argument(old.type) || is_argument(old.public_client)
    only_if   = old.type != "native" || !written(old.reply_urls)
    otherwise = <<-TEXT
      Delete `type` and `public_client`. For a native application, set `fallback_public_client_enabled = true`, and put
      its redirect URIs in a `public_client` block.
    TEXT

    write {
      fallback_public_client_enabled = old.type == "native" ? true : coalesce(old.public_client, old.fallback_public_client_enabled)

      # Never written. It says that a block of this name is valid, so that its readers are left alone.
      public_client {
        _when = false
      }
    }
  }

  keeps {
    equal = (
      (old.type == "native" || old.public_client == true || old.fallback_public_client_enabled == true) ==
      (new.fallback_public_client_enabled == true)
    )
  }
}

rule "web" {
  resource = "azuread_application"
  why      = "An application's URLs and its implicit flow have moved into the `web` block."

  redirect "homepage" {
    to = new.web[0].homepage_url
  }

  redirect "logout_url" {
    to = new.web[0].logout_url
  }

  redirect "reply_urls" {
    to = new.web[0].redirect_uris
  }

  redirect "oauth2_allow_implicit_flow" {
    to = new.web[0].implicit_grant[0].access_token_issuance_enabled
  }

  rewrite {
    takes = ["homepage", "logout_url", "reply_urls", "oauth2_allow_implicit_flow", "web"]
    when = (
      is_argument(old.homepage) || is_argument(old.logout_url) || is_argument(old.reply_urls) ||
      is_argument(old.oauth2_allow_implicit_flow)
    )
    only_if   = !is_argument(old.type) || !written(old.reply_urls)
    otherwise = "Move them into a `web` block. The `reply_urls` of a native application go into `public_client` instead."

    write {
      web {
        homepage_url  = coalesce(old.homepage, old.web.homepage_url)
        logout_url    = coalesce(old.logout_url, old.web.logout_url)
        redirect_uris = coalesce(old.reply_urls, old.web.redirect_uris)

        implicit_grant {
          _when                         = written(old.oauth2_allow_implicit_flow) || written(old.web.implicit_grant)
          access_token_issuance_enabled = coalesce(old.oauth2_allow_implicit_flow, old.web.implicit_grant.access_token_issuance_enabled)
        }
      }
    }
  }

  keeps {
    when = old.type != "native"
    equal = [
      toset(coalesce(old.reply_urls, old.web.redirect_uris)) == toset(new.web.redirect_uris),
    ]
  }

  keeps {
    equal = [
      coalesce(old.homepage, old.web.homepage_url) == new.web.homepage_url,
      coalesce(old.logout_url, old.web.logout_url) == new.web.logout_url,
      coalesce(old.oauth2_allow_implicit_flow, old.web.implicit_grant.access_token_issuance_enabled) == new.web.implicit_grant.access_token_issuance_enabled,
    ]
  }
}

rule "redirect-uri-path" {
  resource = "azuread_application"
  why      = "A web redirect URI without a path must now end in a slash, as Microsoft Graph stores it."
  effect   = "none"

  advise {
    set         = ["reply_urls", "web.redirect_uris"]
    matching    = "http*"
    when        = length([for uri in coalesce(old.reply_urls, old.web.redirect_uris) : uri if length(split("/", uri)) == 3]) > 0
    stays_valid = true
    remedy      = "If one is like `https://example.com`, write `https://example.com/`."
  }
}

rule "app-roles" {
  resource = "azuread_application"
  effect   = "none"
  why      = "Each `app_role` now needs the `id` that version 1 made up, and `is_enabled` is now `enabled`."

  rename "app_role.is_enabled" {
    to = "enabled"
  }

  fill "app_role.id" {
    value     = null
    otherwise = <<-TEXT
      Set it to the id that `terraform state show` prints for that role. With any other id the role is replaced, and
      its assignments are lost. Each workspace has ids of its own.
    TEXT
  }

  advise {
    set    = "app_role"
    when   = is_argument(old.app_role)
    remedy = "Write a block for each role, with the `id` that `terraform state show` prints. For no roles, delete the argument."
  }
}

# The scope's id is only in the state, so it cannot be written out. This comes before `oauth2_permissions` is rewritten.
rule "default-scope" {
  resource = "azuread_application"
  why      = "Under version 1, each application got a `user_impersonation` scope by itself. Version 2 removes a scope that the code lacks."
  effect   = "changes_access"
  risk     = <<-TEXT
    The entry keeps the scope that exists, and a new application gets none. If no client asks for the scope, delete the
    entry. Delete it too before you write an `api` block.
  TEXT

  ignore "api" {
    when      = !written(old.oauth2_permissions)
    otherwise = "If a client asks for the scope, write it in `api`, with the `id` that `terraform state show` prints."
  }
}

rule "permission-scopes" {
  resource = "azuread_application"
  why      = "`oauth2_permissions` are now the `oauth2_permission_scope` blocks in `api`. Each needs the `id` that version 1 made up."

  rewrite {
    takes     = "oauth2_permissions"
    otherwise = "Write an `oauth2_permission_scope` block in `api` for each, with the `id` that `terraform state show` prints."

    write {
      api {
        _when = length(old.oauth2_permissions[*].value) > 0 || (written(old.oauth2_permissions) && !is_argument(old.oauth2_permissions))

        oauth2_permission_scope {
          _each = old.oauth2_permissions
          _copy = [
            "admin_consent_description", "admin_consent_display_name", "type", "user_consent_description",
            "user_consent_display_name", "value",
          ]

          enabled = coalesce(old.is_enabled, false)
        }
      }
    }
  }

  fill "api.oauth2_permission_scope.id" {
    value     = null
    otherwise = <<-TEXT
      Set it to the id that `terraform state show` prints for that scope. With any other id the scope is replaced, and
      clients that ask for it by its id fail. Each workspace has ids of its own.
    TEXT
  }
}

rule "scope-enabled" {
  resource = "azuread_application"
  why      = "A permission scope is now enabled unless the code says otherwise."
  effect   = "changes_access"

  pin "api.oauth2_permission_scope.enabled" {
    value = false
  }
}

rule "application-settings" {
  resource = "azuread_application"
  why      = <<-TEXT
    Version 1 kept the roles, URIs and token settings that an application was given outside Terraform. Version 2 removes
    them.
  TEXT
  effect   = "changes_access"

  differs = "{api,app_role,identifier_uris,sign_in_audience,fallback_public_client_enabled,web}"

  adds = [
    "api.{known_client_applications,mapped_claims_enabled,requested_access_token_version}",
    "app_role.id", "public_client.redirect_uris", "single_page_application", "web.implicit_grant.id_token_issuance_enabled",
  ]

  advise {
    declared    = true
    when        = is_imported()
    stays_valid = true
    remedy      = "If it is also edited elsewhere, copy what the plan removes into the code, or add it to `ignore_changes`."
  }
}

rule "role-resource" {
  resource = "azuread_application_app_role"
  effect   = "none"
  why      = "Version 2 dropped this type. The one that 2.44 added under the same name cannot read the old one's state."

  gone {
    paths  = ["application_object_id", "enabled", "is_enabled"]
    remedy = <<-TEXT
      Write the role as an `app_role` block of its application, with its `role_id` as the `id`. Then delete this
      resource, and run `terraform state rm` on it.
    TEXT
  }

  advise {
    unset  = ["application_id", "role_id"]
    remedy = "It is written for version 1. `terraform state show` prints the `role_id` that the role must keep."
  }
}

rule "scope-resources" {
  resource = "azuread_application_oauth2_permission{,_scope}"
  effect   = "none"
  why      = "Version 2 has no such type."

  advise {
    declared = true
    remedy   = <<-TEXT
      Write the scope as an `oauth2_permission_scope` block in its application's `api`, with its `scope_id` as the `id`.
      Then delete this resource, and run `terraform state rm` on it.
    TEXT
  }
}

rule "application-lookup" {
  data   = "azuread_application"
  effect = "none"
  why    = "The data source has the same new outputs as the resource."

  redirect "homepage" {
    to = new.web[0].homepage_url
  }

  redirect "logout_url" {
    to = new.web[0].logout_url
  }

  redirect "reply_urls" {
    to = new.web[0].redirect_uris
  }

  redirect "oauth2_allow_implicit_flow" {
    to = new.web[0].implicit_grant[0].access_token_issuance_enabled
  }

  redirect "oauth2_permissions" {
    to = new.api[0].oauth2_permission_scopes
  }

  redirect "type" {
    to = new.fallback_public_client_enabled ? "native" : "webapp/api"
  }

  redirect "group_membership_claims" {
    to          = join(",", new.group_membership_claims)
    stays_valid = true
  }

  rename "{app_roles,api.oauth2_permission_scopes}.is_enabled" {
    to = "enabled"
  }

  gone {
    paths          = ["optional_claims", "web"]
    stays_readable = true
    remedy         = "Delete the block. It had no effect on the lookup."
  }

  change_type {
    paths = ["api.oauth2_permission_scopes", "app_roles.allowed_member_types", "web.redirect_uris"]
    to    = "list"
  }
}

rule "application-lookup-state" {
  data   = "azuread_application"
  why    = "What version 1 stored for this data source can stop the first plan, with `.group_membership_claims: missing expected [`."
  effect = "none"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "If it does, run `terraform state rm` on the data source. It is read again."
  }
}
