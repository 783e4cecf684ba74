# The minor releases of version 6, from the source at each tag. Those after 6.11.1 were not checked against a build.
provider = "integrations/github"
guide    = "https://github.com/integrations/terraform-provider-github/releases"

rule "enterprise-slug" {
  resource   = "github_enterprise_actions_permissions"
  since      = "6.2.3"
  checked_in = "6.2.2"
  why        = "`enterprise_id` took the enterprise's slug, and is now `enterprise_slug`."

  gone {
    paths  = "enterprise_id"
    remedy = "Rename it, and check that the plan does not replace the resource: destroying it allows every action in the enterprise."
  }
}

rule "tag-protection" {
  resource = "github_repository_tag_protection"
  since    = "6.4.0"
  effect   = "none"
  why      = "GitHub has replaced tag protection by rulesets, and the resource is gone."

  advise {
    declared = true
    remedy   = "Write a `github_repository_ruleset` with `target = \"tag\"`, and import the one that GitHub made from this, if there is one. Run `terraform state rm` on the old resource."
  }
}

rule "classic-projects" {
  resource = "github_{organization_project,project_card,project_column,repository_project}"
  since    = "6.7.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "GitHub has shut classic projects down, so this resource no longer works."

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Delete it, and run `terraform state rm` on it."
  }
}

rule "custom-role" {
  resource = "github_organization_custom_role"
  data     = "github_organization_custom_role"
  since    = "6.7.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "`github_organization_custom_role` is deprecated in favour of `github_organization_repository_role`."

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Use the new type, which finds a role by its id. For a resource, add a `removed` block with `destroy = false`, and import the role."
  }
}

rule "team-repositories" {
  data  = "github_team"
  since = "6.7.0"
  stage = "cleanup"
  why   = "`repositories` is deprecated in favour of `repositories_detailed`, which has the same names in the same order."

  redirect "repositories" {
    to = tolist(new.repositories_detailed[*].repo_name)
  }
}

rule "secret-drift-replaces" {
  resource = "github_actions_{,organization_}secret"
  since    = "6.7.0"
  until    = "6.11.0"
  why      = "From 6.7 to 6.10, secrets have a new `destroy_on_drift`. In some of those releases, setting its default replaces the secret."
  effect   = "replaces"

  advise {
    declared    = true
    stays_valid = true
    remedy      = "Aim at 6.11 or later."
  }
}

rule "ruleset-repository" {
  resource = "github_repository_ruleset"
  since    = "6.9.0"
  effect   = "none"
  why      = "`repository` is now required. No ruleset could be created without it."

  advise {
    unset  = "repository"
    remedy = "Set it to the repository's name."
  }
}

rule "security-managers" {
  resource = "github_organization_{role_team_assignment,security_manager}"
  data     = "github_organization_security_managers"
  since    = "6.9.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "A team gets any of an organisation's roles through `github_organization_role_team`, and the earlier types are deprecated."

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Use `github_organization_role_team`, or the data source `github_organization_role_teams`. For a resource, add a `removed` block with `destroy = false`, so that the team keeps its role."
  }
}

rule "deployment-branch-policy" {
  resource = "github_repository_deployment_branch_policy"
  data     = "github_repository_deployment_branch_policies"
  since    = "6.9.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "Deployment branch policies are deprecated in favour of `github_repository_environment_deployment_policy`."

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Use the new type, with `name` as `branch_pattern`. For a resource, add a `removed` block with `destroy = false`, and import the policy."
  }
}

rule "merge-methods" {
  resource   = "github_{organization,repository}_ruleset"
  since      = "6.10.0"
  until      = "6.11.0"
  checked_in = "6.10.0"
  effect     = "none"
  why        = "6.10 alone requires `allowed_merge_methods`."

  advise {
    unset  = "rules.pull_request.allowed_merge_methods"
    remedy = "Aim at 6.11 or later."
  }
}

rule "token-and-app" {
  provider_block = true
  since          = "6.10.0"
  until          = "6.10.2"
  effect         = "none"
  why            = "6.10.0 and 6.10.1 refuse `token` beside `app_auth`."

  advise {
    set      = ["token", "app_auth"]
    together = true
    remedy   = "Aim at 6.11 or later."
  }
}

rule "has-downloads" {
  resource = "github_repository"
  since    = "6.10.0"
  stage    = "cleanup"
  why      = "`has_downloads` is deprecated, since GitHub no longer has that feature."

  remove {
    arguments      = "has_downloads"
    values         = [false]
    stays_readable = true
    reason         = "it was the default"
    otherwise      = "Delete it. The next apply then sets it to false, which changes nothing that people see."
  }
}

rule "has-downloads-lookup" {
  data   = "github_repository"
  since  = "6.10.0"
  stage  = "cleanup"
  effect = "none"
  why    = "`has_downloads` is deprecated, since GitHub no longer has that feature."

  advise {
    read    = "has_downloads"
    outcome = "note"
    remedy  = "Delete the reference."
  }
}

rule "default-maintainer" {
  resource = "github_team"
  since    = "6.10.0"
  stage    = "cleanup"
  why      = "`create_default_maintainer` is deprecated."

  remove {
    arguments      = "create_default_maintainer"
    values         = [false]
    stays_readable = true
    reason         = "it was the default"
    otherwise      = "Name the maintainer in a `github_team_membership`, and delete it. It counts only when a team is created."
  }
}

rule "team-lookup" {
  data   = "github_team"
  since  = "6.10.0"
  stage  = "cleanup"
  effect = "none"
  why    = "`results_per_page` and `permission` are deprecated."

  remove {
    arguments = "results_per_page"
    reason    = "the provider reads every page"
  }

  advise {
    read    = "permission"
    outcome = "note"
    remedy  = "Read `role_name` in `repositories_detailed`, which gives the team's role in each repository."
  }
}

rule "dependabot-addresses" {
  data   = "github_ip_ranges"
  since  = "6.10.0"
  stage  = "cleanup"
  effect = "none"
  why    = "GitHub no longer lists addresses for Dependabot, which runs on those of Actions."

  advise {
    read    = "dependabot{,_ipv4,_ipv6}"
    outcome = "note"
    remedy  = "Delete the reference. Do not allow `actions` in its place unless anybody's workflow may connect."
  }
}

rule "alerts-during-read" {
  resource = "github_repository"
  since    = "6.11.0"
  stage    = "cleanup"
  why      = "`ignore_vulnerability_alerts_during_read` is deprecated."
  differs  = "ignore_vulnerability_alerts_during_read"

  remove {
    arguments      = "ignore_vulnerability_alerts_during_read"
    stays_readable = true
    reason         = "the provider ignores it"
  }
}

rule "destroy-on-drift" {
  resource   = "github_actions_{,organization_}secret"
  since      = "6.11.0"
  stage      = "cleanup"
  checked_in = "6.10.2"
  why        = "`destroy_on_drift` is deprecated."
  differs    = "destroy_on_drift"

  remove {
    arguments = "destroy_on_drift"
    reason    = "the provider ignores it"
  }
}

rule "secret-drift" {
  resource   = "github_actions_{,organization_}secret"
  since      = "6.11.0"
  checked_in = "6.10.2"
  why        = "`destroy_on_drift = false` is now ignored, so a value that was changed outside Terraform is overwritten."
  effect     = "loses_data"

  advise {
    set            = "destroy_on_drift"
    when           = !old.destroy_on_drift
    unless_ignored = "remote_updated_at"
    stays_valid    = true
    remedy         = "Put `remote_updated_at` in `ignore_changes`."
  }
}

rule "secret-repositories" {
  resource = "github_{actions,dependabot}_organization_secret"
  since    = "6.11.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "`selected_repository_ids` is deprecated in favour of a resource of its own."

  advise {
    set     = "selected_repository_ids"
    outcome = "note"
    remedy  = "List them in a resource whose type is this one's with `_repositories`, and check that the plan takes the secret from no repository."
  }
}

rule "workflow-path" {
  resource = "github_organization_ruleset"
  since    = "6.11.0"
  effect   = "none"
  why      = "A required workflow's `path` must now start with `.github/workflows/`."

  advise {
    set      = "rules.required_workflows.required_workflow.path"
    matching = "[!.]*"
    remedy   = "Give the path from the top of the repository."
  }
}

rule "file-id" {
  resource = "github_repository_file"
  since    = "6.11.1"
  why      = "A file's `id` was `REPOSITORY/PATH`, and is now `REPOSITORY:PATH:BRANCH`."
  effect   = "disrupts"

  advise {
    read        = "id"
    stays_valid = true
    remedy      = "For the old value, join `repository` and `file` with a slash."
  }
}

rule "autocreate-branch" {
  resource   = "github_repository_file"
  since      = "6.11.1"
  stage      = "cleanup"
  checked_in = "6.11.1"
  effect     = "none"
  why        = "`autocreate_branch` and its settings are deprecated."

  advise {
    set     = "autocreate_branch"
    outcome = "note"
    remedy  = "Create the branch with a `github_branch`, and name that in `branch`."
  }
}

rule "secret-value" {
  resource   = "github_{actions_environment,actions_organization,actions,dependabot_organization,dependabot}_secret"
  since      = "6.12.0"
  stage      = "cleanup"
  checked_in = "6.12.0"
  effect     = "changes_in_place"
  why        = "`plaintext_value` is now `value`."
  risk       = "The next apply writes the secret again, in place. That overwrites a value which was set outside Terraform."
  differs    = ["plaintext_value", "value"]

  rename "plaintext_value" {
    to = "value"
  }
}

rule "encrypted-secret-value" {
  resource = "github_{actions_environment,actions_organization,actions,dependabot_organization,dependabot}_secret"
  since    = "6.12.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "`encrypted_value` is deprecated in favour of `value_encrypted` with `key_id`."

  advise {
    set     = "encrypted_value"
    outcome = "note"
    remedy  = "Rename it, and set `key_id` to the id of the public key that it was encrypted with."
  }
}

rule "repository-parts" {
  resource = "github_repository"
  since    = "6.12.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "`pages` and `vulnerability_alerts` are deprecated in favour of resources of their own."

  advise {
    set     = ["pages", "vulnerability_alerts"]
    outcome = "note"
    remedy  = "Write a `github_repository_pages` or a `github_repository_vulnerability_alerts`, and import it by the repository's name. Check that the plan does not switch the feature off."
  }
}

rule "environment-reviewers" {
  resource = "github_repository_environment"
  since    = "6.12.0"
  effect   = "none"
  why      = "An environment may now have only one `reviewers` block. Any after the first was ignored."

  advise {
    set    = "reviewers"
    when   = length(old.reviewers[*].teams) > 1
    remedy = "Keep the first block. Add the others' teams and users to it only if they should be able to approve."
  }
}

rule "team-notify" {
  resource = "github_team_settings"
  since    = "6.12.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "`notify` is deprecated inside `review_request_delegation`."

  advise {
    set     = "review_request_delegation.notify"
    outcome = "note"
    remedy  = "Move it to the top of the resource."
  }
}

rule "insecure" {
  provider_block = true
  since          = "6.13.0"
  stage          = "cleanup"
  why            = "`insecure` is deprecated."

  remove {
    arguments = "insecure"
    reason    = "the provider never used it"
  }
}

rule "team-slug" {
  resource = "github_team_members"
  since    = "6.13.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "`team_id` is deprecated in favour of `team_slug`."

  advise {
    set     = "team_id"
    outcome = "note"
    remedy  = "Set `team_slug` instead, and check that the plan keeps the members."
  }
}
