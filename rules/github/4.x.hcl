# The minor releases of version 4, from the source at each tag.
provider = "integrations/github"
guide    = "https://github.com/integrations/terraform-provider-github/releases"

# Deprecated before version 4, which is the oldest that these packs cover.
rule "visibility" {
  resource = "github_repository"
  since    = "4.0.1"
  stage    = "cleanup"
  effect   = "none"
  why      = "`private` is deprecated in favour of `visibility`."
  risk     = "An internal repository also counts as `private`. If this one is internal, write `\"internal\"`."

  rename "private" {
    to    = "visibility"
    value = old ? "private" : "public"
  }

  redirect "private" {
    to = new.visibility != "public"
  }

  keeps {
    equal = [(old.private == true) == (new.visibility == "private")]
  }
}

rule "include-admins" {
  resource = "github_branch_protection_v3"
  since    = "4.3.0"
  stage    = "cleanup"
  why      = "`include_admins` is deprecated. Only `enforce_admins` decides whether the rules bind administrators."

  remove {
    arguments = "{required_pull_request_reviews,required_status_checks}.include_admins"
    reason    = "the provider ignores it"
  }
}

rule "default-branch" {
  resource = "github_repository"
  since    = "4.1.0"
  stage    = "cleanup"
  effect   = "none"
  why      = "`default_branch` is deprecated in favour of the resource `github_branch_default`."

  advise {
    set     = "default_branch"
    outcome = "note"
    remedy  = "Name the branch in a `github_branch_default`, and delete the argument. The repository keeps its default branch meanwhile."
  }
}

rule "owner" {
  provider_block = true
  since          = "4.8.0"
  stage          = "cleanup"
  effect         = "none"
  why            = "`organization` is deprecated in favour of `owner`."
  risk           = "`organization` overruled the environment, but `GITHUB_OWNER` and `GITHUB_ORGANIZATION` overrule `owner`. Check that neither names another account where Terraform runs."

  rename "organization" {
    to       = "owner"
    replaces = true
  }
}
