# Checked against the schemas and the source of 2.53.1 and 3.8.0. The guide does not mention the new ids.
# What 3.0 removes was deprecated before, so those rules are in `2.44.hcl` and `2.x.hcl`.
provider = "hashicorp/azuread"
since    = "3.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/azuread/latest/docs/guides/3.0-upgrade-guide"

steps = [
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
  {
    text    = "The `id` of a group, a user or a service principal is no longer its object id. Check the plan for one that a remote module reads, and change the ids in any scripts that run `terraform import`."
    if_used = "*azuread_{group,user,service_principal}"
  },
]

recommended "3.0.2" {
  why = "3.0.0 cannot read the ids that several of its own resources give, and 3.0.1 can crash on groups."
}

rule "service-principal-id" {
  resource = "azuread_service_principal"
  data     = "azuread_service_principal"
  why      = <<-TEXT
    A service principal's `id` was its object id, and is now `/servicePrincipals/` followed by that. Its `object_id` has
    the old value. An `import` takes the new form.
  TEXT
  effect   = "replaces"

  redirect "id" {
    to          = new.object_id
    stays_valid = true
    except_in   = ["azuread_{service_principal,synchronization}_*.service_principal_id", "import.azuread_service_principal"]
    always_in   = ["azure{ad,rm}_*{object_id,object_ids,principal_id}", "azuread_*.{members,owners,*_service_principals}"]
  }

  prefix_id {
    prefix      = "/servicePrincipals/"
    of          = "azuread_service_principal"
    bare_output = "object_id"
  }
}

rule "group-id" {
  resource = "azuread_group"
  data     = "azuread_group"
  why      = <<-TEXT
    A group's `id` was its object id, and is now `/groups/` followed by that. Its `object_id` has the old value. An
    `import` takes the new form.
  TEXT
  effect   = "replaces"

  redirect "id" {
    to          = new.object_id
    stays_valid = true
    except_in   = "import.azuread_group"
    always_in   = ["azure{ad,rm}_*{object_id,object_ids,principal_id}", "azuread_*.{members,group_id,*cluded_groups}"]
  }

  prefix_id {
    prefix      = "/groups/"
    of          = "azuread_group"
    bare_output = "object_id"
  }
}

rule "user-id" {
  resource = "azuread_user"
  data     = "azuread_user"
  why      = <<-TEXT
    A user's `id` was its object id, and is now `/users/` followed by that. Its `object_id` has the old value. An
    `import` takes the new form.
  TEXT
  effect   = "replaces"

  redirect "id" {
    to          = new.object_id
    stays_valid = true
    except_in   = "import.azuread_user"
    always_in   = ["azure{ad,rm}_*{object_id,object_ids,principal_id}", "azuread_*.{members,owners,manager_id,*cluded_users}"]
  }

  prefix_id {
    prefix      = "/users/"
    of          = "azuread_user"
    bare_output = "object_id"
  }
}

# The `id` of the data source `azuread_administrative_unit` has not changed.
rule "directory-object-id" {
  resource = "azuread_{administrative_unit,custom_directory_role,directory_role}"
  data     = "azuread_directory_object"
  why      = "The `id` of a role, an administrative unit or a directory object is now a path. Its `object_id` has the old value."
  effect   = "replaces"

  redirect "id" {
    to          = new.object_id
    stays_valid = true
    always_in   = ["azure{ad,rm}_*{object_id,object_ids,principal_id}", "azuread_*.{role_id,role_definition_id,administrative_unit_ids}"]
  }
}

# Named locations and policies got an `object_id` only in later releases, and the others have none.
rule "path-id" {
  resource = [
    "azuread_{authentication_strength,claims_mapping,conditional_access}_policy",
    "azuread_{directory_role_assignment,named_location,service_principal_delegated_permission_grant,user_flow_attribute}",
  ]
  data   = "azuread_named_location"
  why    = "The `id` of a policy, a named location and some others is now a path, which ends in the old id."
  effect = "changes_access"

  redirect "id" {
    to          = basename(new.id)
    stays_valid = true
    always_in   = "azuread_conditional_access_policy.conditions.locations.*"

    except_in = [
      "azuread_conditional_access_policy.grant_controls.authentication_strength_policy_id",
      "azuread_service_principal_claims_mapping_policy_assignment.claims_mapping_policy_id",
      "import.azuread_named_location",
    ]
  }
}

rule "two-part-id" {
  resource = [
    "azuread_{administrative_unit_member,administrative_unit_role_member,app_role_assignment,directory_role_member}",
    "azuread_{service_principal_claims_mapping_policy_assignment,synchronization_job,synchronization_secret}",
  ]
  why    = "The `id` of a membership, an assignment or a synchronization job is now a path, with other words between its parts."
  effect = "changes_in_place"

  advise {
    read        = "id"
    stays_valid = true
    remedy      = "Check what takes the id apart or compares it. `basename` gives its last part on both versions."
  }
}

rule "principal-argument" {
  resource = [
    "azuread_service_principal_{certificate,claims_mapping_policy_assignment,password,token_signing_certificate}",
    "azuread_synchronization_{job,job_provision_on_demand,secret}",
  ]
  why    = <<-TEXT
    `service_principal_id` took an object id, and now takes the principal's `id`, which is `/servicePrincipals/` followed
    by that. A refresh puts the new form in the state, so nothing is replaced.
  TEXT
  effect = "replaces"
  steps  = ["Make the first plan with a refresh. With `-refresh=false`, it may replace passwords and certificates."]

  prefix_id "service_principal_id" {
    prefix      = "/servicePrincipals/"
    of          = "azuread_service_principal"
    bare_output = "object_id"
  }

  redirect "service_principal_id" {
    to          = basename(new.service_principal_id)
    stays_valid = true
  }
}

rule "claims-policy-argument" {
  resource = "azuread_service_principal_claims_mapping_policy_assignment"
  why      = "`claims_mapping_policy_id` now takes the new form of the policy's `id`."
  effect   = "replaces"

  prefix_id "claims_mapping_policy_id" {
    prefix = "/policies/claimsMappingPolicies/"
    of     = "azuread_claims_mapping_policy"
  }

  redirect "claims_mapping_policy_id" {
    to          = basename(new.claims_mapping_policy_id)
    stays_valid = true
  }
}

rule "strength-policy-argument" {
  resource = "azuread_conditional_access_policy"
  why      = "`authentication_strength_policy_id` now takes the new form of the policy's `id`, also for a built-in policy."
  effect   = "changes_access"

  prefix_id "grant_controls.authentication_strength_policy_id" {
    prefix      = "/policies/authenticationStrengthPolicies/"
    of          = "azuread_authentication_strength_policy"
    may_be_null = true
  }
}

rule "provision-on-demand" {
  resource = "azuread_synchronization_job_provision_on_demand"
  why      = "Both of its ids now have another form. Nothing updates them in the state, so it provisions once more."
  effect   = "disrupts"

  advise {
    declared    = true
    stays_valid = true
    remedy      = <<-TEXT
      Set `synchronization_job_id` to the whole `id` of the job. To keep it from running again, add that and
      `service_principal_id` to `ignore_changes`.
    TEXT
  }
}

# No rewrite is equal: `end_date` forces replacement, and the code does not show when the credential was made.
rule "relative-end-date" {
  resource = "azuread_{application,service_principal}_{certificate,password}"
  stage    = "cleanup"
  effect   = "none"
  why      = "`end_date_relative` is deprecated."

  advise {
    set     = "end_date_relative"
    outcome = "note"
    remedy  = <<-TEXT
      Changing it replaces the credential. At the next rotation, set `end_date` instead, with `timeadd` on the `rfc3339`
      of a `time_static` or a `time_rotating`.
    TEXT
  }
}

rule "country-lookup" {
  resource = "azuread_named_location"
  since    = "3.1.0"
  guide    = "https://github.com/hashicorp/terraform-provider-azuread/blob/v3.1.0/CHANGELOG.md"
  why      = "The new `country_lookup_method` goes by the IP address, also for a location that was set to go by GPS elsewhere."
  effect   = "changes_access"
  adds     = "country.country_lookup_method"

  advise {
    unset       = "country.country_lookup_method"
    when        = is_imported()
    stays_valid = true
    remedy      = "If the plan changes it, set it to `authenticatorAppGps`."
  }
}
