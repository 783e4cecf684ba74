# From the source at each tag, and the schemas of 5.45.0 and 6.11.1.
provider = "integrations/github"
since    = "6.0.0"
guide    = "https://github.com/integrations/terraform-provider-github/releases/tag/v6.0.0"

steps = [
  "Read the plan for settings that somebody made on GitHub's own pages. The provider now manages more of them, such as a branch's lock and who may bypass an environment's rules, and sets those that the code leaves out back to GitHub's defaults.",
]

# `blocks_creations` was false by default and is now true, so it is always written.
rule "restrict-pushes" {
  resource = "github_branch_protection"
  why      = "`push_restrictions` and `blocks_creations` are now the block `restrict_pushes`. With that block, only administrators may push unless it lists others."

  rewrite {
    takes = ["push_restrictions", "blocks_creations"]

    write {
      restrict_pushes {
        _when = length(old.push_restrictions) > 0

        push_allowances  = old.push_restrictions
        blocks_creations = coalesce(old.blocks_creations, false)
      }
    }
  }

  keeps {
    equal = [
      (length(old.push_restrictions) > 0) == (length(new.restrict_pushes) > 0),
      toset(old.push_restrictions) == toset(new.restrict_pushes.push_allowances),
      (length(old.push_restrictions) > 0 && old.blocks_creations == true) == (new.restrict_pushes.blocks_creations == true),
    ]
  }
}

rule "webhook-name" {
  resource = "github_{organization,repository}_webhook"
  why      = "A webhook's `name` is gone."

  remove {
    arguments = "name"
    reason    = "GitHub calls every webhook `web`"
  }
}

rule "rest-api-body" {
  data   = "github_rest_api"
  effect = "none"
  why    = "`body` was a map of strings, and is now the answer's JSON."
  risk   = "Its members now keep their types, so a number or a boolean is no longer a string."

  redirect "body" {
    to          = jsondecode(new.body)
    stays_valid = true
  }
}

rule "rest-api-headers" {
  data   = "github_rest_api"
  effect = "none"
  why    = "`headers` was a map, and is now JSON, with a list of values for each header."

  advise {
    read        = "headers"
    stays_valid = true
    outcome     = "manual"
    remedy      = "Read a header as `jsondecode(….headers)[NAME][0]`."
  }
}
