# From the changelog and the source of the releases between 2.0 and 2.53.
provider = "hashicorp/azuread"
guide    = "https://github.com/hashicorp/terraform-provider-azuread/blob/v2.53.1/CHANGELOG.md"

# Renaming it would rotate the secret: nothing carries the old map over in the state.
rule "password-keepers" {
  resource   = "azuread_{application,service_principal}_password"
  since      = "2.4.0"
  checked_in = "2.0.0"
  why        = "`keepers` is now `rotate_when_changed`. The state loses the old map, so setting the new one replaces the password."

  gone {
    paths  = "keepers"
    remedy = "Rename it when the secret can be rotated. Until then, delete it, or put `rotate_when_changed` in `ignore_changes`."
  }
}

rule "feature-tags" {
  resource = "azuread_service_principal"
  since    = "2.7.0"
  stage    = "cleanup"
  why      = "`features` is deprecated in favour of `feature_tags`, which sets the same tags."
  differs  = ["features", "feature_tags"]

  rewrite {
    takes = "features"

    write {
      feature_tags {
        _each                 = old.features
        custom_single_sign_on = old.custom_single_sign_on_app
        enterprise            = old.enterprise_application
        gallery               = old.gallery_application
        hide                  = !old.visible_to_users
      }
    }
  }

  keeps {
    equal = [
      old.features.custom_single_sign_on_app == new.feature_tags.custom_single_sign_on,
      old.features.enterprise_application == new.feature_tags.enterprise,
      old.features.gallery_application == new.feature_tags.gallery,
      (old.features.visible_to_users == false) == (new.feature_tags.hide == true),
    ]
  }
}

rule "feature-tags-lookup" {
  data  = "azuread_service_principal"
  since = "2.7.0"
  stage = "cleanup"
  why   = "`features` is deprecated in favour of `feature_tags`."

  gone {
    paths  = "features"
    remedy = "Read `feature_tags`. Its `hide` is the opposite of `visible_to_users`."
  }
}

rule "german-cloud" {
  provider_block = true
  since          = "2.11.0"
  effect         = "none"
  why            = "The German national cloud has closed, and the provider no longer knows it."

  advise {
    set      = "environment"
    matching = "german*"
    remedy   = "Set the cloud that the tenant moved to, such as `global`."
  }
}

rule "directory-role-member" {
  resource = "azuread_directory_role_member"
  since    = "2.25.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "`azuread_directory_role_assignment` has taken the place of this type."

  advise {
    declared = true
    outcome  = "note"
    remedy   = <<-TEXT
      Import the assignment as the new type, by the id that Microsoft Graph gives it, and forget this resource with a
      `removed` block. Destroying it would take the role away.
    TEXT
  }
}

rule "assignment-scopes" {
  resource      = "azuread_directory_role_assignment"
  since         = "2.26.0"
  stage         = "cleanup"
  required_from = "3.0.0"
  why           = "The scopes of an assignment have lost the `object` in their names."
  differs       = "{app,directory}_scope{,_object}_id"

  rename "app_scope_object_id" {
    to = "app_scope_id"
  }

  rename "directory_scope_object_id" {
    to = "directory_scope_id"
  }
}

rule "one-audience" {
  resource = "azuread_application_federated_identity_credential"
  since    = "2.35.0"
  effect   = "none"
  why      = "A federated credential now takes only one audience."

  advise {
    set      = "audiences"
    matching = "*"
    when     = length(old.audiences) > 1
    remedy   = "Keep the audience that the issuer's tokens have."
  }
}

rule "group-writeback" {
  resource = "azuread_group"
  since    = "2.37.0"
  why      = "The new `writeback_enabled` is false by default, which stops writing a group back to an on-premises directory."
  effect   = "changes_in_place"
  adds     = "writeback_enabled"

  advise {
    unset       = "writeback_enabled"
    when        = contains(coalesce(old.types, []), "Unified")
    stays_valid = true
    remedy      = "If Microsoft Entra Connect writes this group back, set `writeback_enabled = true`."
  }
}
