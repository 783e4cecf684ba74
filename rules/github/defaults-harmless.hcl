provider = "integrations/github"

harmless "service-default" {
  why = "Older releases left it to GitHub, which chose this value."

  added = {
    "github_branch_protection.lock_branch"                                                           = false
    "github_branch_protection{,_v3}.required_pull_request_reviews.require_last_push_approval"        = false
    "github_repository.merge_commit_message"                                                         = "PR_TITLE"
    "github_repository.merge_commit_title"                                                           = "MERGE_MESSAGE"
    "github_repository.pages.build_type"                                                             = "legacy"
    "github_repository.squash_merge_commit_message"                                                  = "COMMIT_MESSAGES"
    "github_repository.squash_merge_commit_title"                                                    = "COMMIT_OR_PR_TITLE"
    "github_repository.web_commit_signoff_required"                                                  = false
    "github_repository_environment.can_admins_bypass"                                                = true
    "github_repository_environment.prevent_self_review"                                              = false
    "github_team.notification_setting"                                                               = "notifications_enabled"
    "github_{organization,repository}_ruleset.rules.required_status_checks.do_not_enforce_on_create" = false
  }
}

harmless "provider-only" {
  why = "It tells the provider how to create, read or delete the resource, and keeps what the provider did before."

  added = {
    "github_branch_default.rename"                    = false
    "github_membership.downgrade_on_destroy"          = false
    "github_repository.template.include_all_branches" = false
  }

  changed = {
    "github_repository.ignore_vulnerability_alerts_during_read" = [null, false]
  }
}
