# Version 5 has no upgrade guide. From the source at each tag, and the schemas of 4.31.0 and 5.45.0.
provider = "integrations/github"
since    = "5.0.0"
guide    = "https://github.com/integrations/terraform-provider-github/releases/tag/v5.0.0"

steps = [
  "Read the plan for settings that somebody made on GitHub's own pages. The provider now manages more of them, such as a branch's lock and who may bypass an environment's rules, and sets those that the code leaves out back to GitHub's defaults.",
]

rule "branches" {
  resource = "github_repository"
  data     = "github_repository"
  why      = "`branches` is gone, since listing them slowed every plan."

  gone {
    paths  = "branches"
    remedy = "Read `branches` of a data source `github_repository_branches`, which has the same form."
  }
}

rule "only-protected-branches" {
  data  = "github_repository"
  since = "5.3.0"
  why   = "`only_protected_branches` has followed `branches` to the data source `github_repository_branches`."

  remove {
    arguments = "only_protected_branches"
    values    = [false]
    reason    = "it was the default"
    otherwise = "Set it on the `github_repository_branches` that takes the place of `branches`, and delete it here."
  }
}

rule "file-author" {
  resource = "github_repository_file"
  since    = "5.4.0"
  why      = "`commit_author` and `commit_email` are no longer filled in from the commit. Clearing them from the state commits the same content once more."
  effect   = "changes_in_place"

  advise {
    unset       = ["commit_author", "commit_email"]
    stays_valid = true
    remedy      = "If a commit would start a workflow, or the branch is protected, put both in `ignore_changes`."
  }
}

rule "autolink-alphanumeric" {
  resource = "github_repository_autolink_reference"
  since    = "5.8.0"
  why      = "`is_alphanumeric` is new, and true by default. A link that GitHub has as numeric is replaced by one that also matches letters."
  effect   = "replaces"

  ignore "is_alphanumeric" {}
}

rule "assets-url" {
  data  = "github_release"
  since = "5.9.0"
  stage = "cleanup"
  why   = "`asserts_url` was a misspelling of `assets_url`."

  redirect "asserts_url" {
    to = new.assets_url
  }
}

# Not renamed: in `checks`, what follows the last colon is an app's id, and many contexts have a colon.
rule "status-check-contexts" {
  resource = "github_branch_protection_v3"
  since    = "5.16.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "`contexts` is deprecated in favour of `checks`, which can also name the app that must report each."

  advise {
    set     = "required_status_checks.contexts"
    outcome = "note"
    remedy  = "List them in `checks`, each as `NAME:APP_ID`. With -1 as the id, any app may report it, as now."
  }
}

rule "invitation-accepted-again" {
  resource = "github_user_invitation_accepter"
  since    = "5.17.0"
  why      = "`allow_empty_id` is new, and nothing adds it to the state. Setting its default accepts the invitation anew, though it is used up."
  effect   = "replaces"

  ignore "allow_empty_id" {}
}

rule "organization-members" {
  data  = "github_organization"
  since = "5.19.0"
  stage = "cleanup"
  why   = "`members` is deprecated in favour of `users`, which has the same logins in the same order."

  redirect "members" {
    to = tolist(new.users[*].login)
  }
}

rule "file-lookup-branch" {
  data   = "github_repository_file"
  since  = "5.19.0"
  why    = "Without `branch`, the file was read from `main`, and is now read from the repository's default branch."
  effect = "changes_in_place"

  pin "branch" {
    value = "main"
  }
}

rule "runner-group-workflows" {
  resource   = "github_actions_runner_group"
  since      = "5.19.0"
  checked_in = "5.18.3"
  why        = "`restricted_to_workflows` and `selected_workflows` can now be set. Where they are not, a limit that was made on GitHub is lifted."
  effect     = "changes_access"

  advise {
    unset       = ["restricted_to_workflows", "selected_workflows"]
    stays_valid = true
    remedy      = "Set both to what the group has on GitHub."
  }
}

rule "file-branch" {
  resource = "github_repository_file"
  since    = "5.20.0"
  why      = "`branch` was `main` where it was not set, and now means the repository's default branch. Before 6.11.1, that change deletes the file and commits it again."
  effect   = "replaces"

  pin "branch" {
    value = "main"
  }
}

rule "parent-team-id" {
  resource = "github_team"
  since    = "5.24.0"
  why      = "`parent_team_id` was a number, and is now a string, since it also takes a slug."

  change_type {
    paths = "parent_team_id"
    to    = "string"
  }
}

rule "runner-group-public" {
  resource = "github_actions_runner_group"
  since    = "5.26.0"
  why      = "`allows_public_repositories` can now be set. Where it is not, public repositories lose the group's runners."
  effect   = "changes_access"

  advise {
    unset       = "allows_public_repositories"
    stays_valid = true
    remedy      = "Set it to what the group has on GitHub."
  }
}

rule "repository-name" {
  resource = "github_repository"
  since    = "5.32.0"
  effect   = "none"
  why      = "A repository's `name` may now have only letters, digits, `.`, `-` and `_`. GitHub put a `-` in place of any other character."

  advise {
    set      = "name"
    matching = "* *"
    remedy   = "Write the name that the repository has on GitHub."
  }
}

rule "team-members-etag" {
  resource = "github_team_members"
  since    = "5.33.0"
  why      = "`etag` is gone."

  gone {
    paths  = "etag"
    remedy = "Delete the reference. To notice a change, read `members`."
  }
}

rule "ruleset-include" {
  resource   = "github_organization_ruleset"
  since      = "5.37.0"
  checked_in = "5.36.0"
  why        = "`inlcude` was a misspelling of `include`."

  rename "conditions.repository_name.inlcude" {
    to = "include"
  }
}

rule "ruleset-bypass-mode" {
  resource   = "github_{organization,repository}_ruleset"
  since      = "5.37.0"
  checked_in = "5.36.0"
  effect     = "none"
  why        = "`bypass_mode` is now required."

  advise {
    unset  = "bypass_actors.bypass_mode"
    remedy = "Set it to what the ruleset has on GitHub: `always` or `pull_request`."
  }
}
