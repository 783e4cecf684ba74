# The ids in `import` blocks, from each type's importer in 3.8.0. Groups, users and service principals are in `3.0.hcl`.
provider = "hashicorp/azuread"
since    = "3.0.0"

rule "import-administrative-unit" {
  resource = "azuread_administrative_unit"
  why      = "It is now imported by a path that starts with `/directory/administrativeUnits/`."

  prefix_id {
    prefix = "/directory/administrativeUnits/"
  }
}

rule "import-unit-member" {
  resource = "azuread_administrative_unit_member"
  why      = "It is now imported by a path that starts with `/directory/administrativeUnits/`."

  prefix_id {
    prefix    = "/directory/administrativeUnits/"
    separator = ["/member/", "/members/"]
  }
}

rule "import-unit-role-member" {
  resource = "azuread_administrative_unit_role_member"
  why      = "It is now imported by a path that starts with `/directory/administrativeUnits/`."

  prefix_id {
    prefix    = "/directory/administrativeUnits/"
    separator = ["/roleMember/", "/scopedRoleMembers/"]
  }
}

rule "import-app-role-assignment" {
  resource = "azuread_app_role_assignment"
  why      = "It is now imported by a path that starts with `/servicePrincipals/`."

  prefix_id {
    prefix    = "/servicePrincipals/"
    separator = ["/appRoleAssignment/", "/appRoleAssignedTo/"]
  }
}

rule "import-strength-policy" {
  resource = "azuread_authentication_strength_policy"
  why      = "It is now imported by a path that starts with `/policies/authenticationStrengthPolicies/`."

  prefix_id {
    prefix = "/policies/authenticationStrengthPolicies/"
  }
}

rule "import-claims-policy" {
  resource = "azuread_claims_mapping_policy"
  why      = "It is now imported by a path that starts with `/policies/claimsMappingPolicies/`."

  prefix_id {
    prefix = "/policies/claimsMappingPolicies/"
  }
}

rule "import-claims-assignment" {
  resource = "azuread_service_principal_claims_mapping_policy_assignment"
  why      = "It is now imported by a path that starts with `/servicePrincipals/`."

  prefix_id {
    prefix    = "/servicePrincipals/"
    separator = ["/claimsMappingPolicy/", "/claimsMappingPolicies/"]
  }
}

rule "import-access-policy" {
  resource = "azuread_conditional_access_policy"
  why      = "It is now imported by a path that starts with `/identity/conditionalAccess/policies/`."

  prefix_id {
    prefix = "/identity/conditionalAccess/policies/"
  }
}

rule "import-named-location" {
  resource = "azuread_named_location"
  why      = "It is now imported by a path that starts with `/identity/conditionalAccess/namedLocations/`."

  prefix_id {
    prefix = "/identity/conditionalAccess/namedLocations/"
    of     = "azuread_named_location"
  }
}

rule "import-custom-role" {
  resource = "azuread_custom_directory_role"
  why      = "It is now imported by a path that starts with `/roleManagement/directory/roleDefinitions/`."

  prefix_id {
    prefix = "/roleManagement/directory/roleDefinitions/"
  }
}

rule "import-role-assignment" {
  resource = "azuread_directory_role_assignment"
  why      = "It is now imported by a path that starts with `/roleManagement/directory/roleAssignments/`."

  prefix_id {
    prefix = "/roleManagement/directory/roleAssignments/"
  }
}

rule "import-role-member" {
  resource = "azuread_directory_role_member"
  why      = "It is now imported by a path that starts with `/directoryRoles/`."

  prefix_id {
    prefix    = "/directoryRoles/"
    separator = ["/member/", "/members/"]
  }
}

rule "import-permission-grant" {
  resource = "azuread_service_principal_delegated_permission_grant"
  why      = "It is now imported by a path that starts with `/oauth2PermissionGrants/`."

  prefix_id {
    prefix = "/oauth2PermissionGrants/"
  }
}

rule "import-synchronization-job" {
  resource = "azuread_synchronization_job"
  why      = "It is now imported by a path that starts with `/servicePrincipals/`."

  prefix_id {
    prefix    = "/servicePrincipals/"
    separator = ["/job/", "/synchronization/jobs/"]
  }
}

rule "import-synchronization-secret" {
  resource = "azuread_synchronization_secret"
  why      = "It is now imported by a path that starts with `/servicePrincipals/`."

  prefix_id {
    prefix    = "/servicePrincipals/"
    separator = ["/secrets", ""]
  }
}

rule "import-user-flow-attribute" {
  resource = "azuread_user_flow_attribute"
  why      = "It is now imported by a path that starts with `/identity/userFlowAttributes/`."

  prefix_id {
    prefix = "/identity/userFlowAttributes/"
  }
}
