# An invented provider, for the operations' hard cases.
provider = "hashicorp/widget"
since    = "2.0.0"

rule "pin" {
  resource = "widget_ip"
  why      = "Two defaults changed."

  pin "sku" {
    value = "Basic"
  }

  pin "{inner,outer}.open" {
    value = true
    when  = old.mode != "closed"
  }
}

rule "fill" {
  resource = "widget_member"
  why      = "Two arguments are required."

  fill "project" {
    from_provider = "project"
    or_data       = "widget_project.id"
  }

  fill "tier" {
    value = old.size > 10 ? "large" : "small"
  }
}

rule "flatten" {
  resource = "widget_cluster"
  why      = "The add-ons moved to the top."

  rewrite {
    takes  = "addons"
    drops  = "addons.dashboard"
    reason = "the service has none any more"

    write {
      policy_enabled = old.addons.policy.enabled

      agent {
        _when     = old.addons.agent.enabled
        workspace = old.addons.agent.workspace
      }
    }
  }

  redirect "addons.*.agent" {
    to = new.agent
  }
}

rule "logs" {
  resource = "widget_setting"
  why      = "Only what is switched on is listed."

  rewrite {
    takes = "log"

    write {
      enabled_log {
        _each = old.log
        _when = coalesce(old.enabled, true)
        _copy = ["category", "retention"]
      }
    }
  }
}

rule "values" {
  resource = "widget_subnet"
  why      = "Values have other forms."

  rewrite {
    takes = ["enforce", "policies"]

    write {
      policies = coalesce(old.policies, old.enforce ? "Disabled" : "Enabled")
    }
  }

  rewrite "replication" {
    takes = "automatic"

    write {
      auto {
        _when = old.automatic
      }
    }
  }

  rewrite {
    takes = "tags"
    adds  = true

    write {
      tag {
        _over = old.tags
        key   = item.key
        value = "${item.value}!"
      }
    }
  }

  rewrite {
    takes = "mode"
    when  = old.mode == "old"

    write {
      mode = old.mode == "old" ? "new" : old.mode
    }
  }

  redirect "enforce" {
    to = new.policies == "Disabled"
  }

  redirect "id" {
    to          = new.identifier
    stays_valid = true
  }
}

rule "remove" {
  resource = "widget_pool"
  why      = "Some arguments are gone."

  remove {
    arguments = "bridge"
  }

  remove {
    arguments = "taints"
    only_if   = length(old.taints) == 0
    otherwise = "Taint another pool."
  }

  gone {
    paths  = ["user", "password"]
    remedy = "Log in with a certificate."
  }

  change_type {
    paths = "ranges"
    to    = "set"
  }

  change_type {
    paths = "zones"
    to    = "list"
  }

  change_type {
    paths = ["policy", "policy.zone"]
    to    = "block_list"
  }
}

rule "extract" {
  resource = "widget_bucket"
  why      = "Settings are resources now."

  extract {
    takes = "website"

    resource "widget_bucket_website" {
      _when    = old.website
      _import  = self.id
      _outputs = "endpoint"

      bucket = self.id

      index {
        suffix = old.website.index
      }
    }
  }

  extract {
    takes = "policy"

    resource "widget_bucket_policy" {
      _each   = old.policy
      _key    = old.name
      _import = "${self.id}:${old.name}"

      bucket = self.id
      _copy  = ["name", "text"]
    }

    resource "widget_bucket_policies" {
      _after = "widget_bucket_policy"

      bucket = self.id
      names  = old.policy[*].name
    }
  }
}

rule "become" {
  resource = "widget_secret"
  why      = "The type has another name."

  become "widget_secret_v1" {
    import = "${coalesce(old.metadata.namespace, "default")}/${old.metadata.name}"
    lacks  = "legacy"
  }
}

rule "move" {
  resource = "widget_null"
  why      = "The type has another name."

  become "widget_data" {
    moved = true

    rewrite {
      takes = "triggers"

      write {
        triggers_replace = old.triggers
      }
    }

    redirect "triggers" {
      to = new.triggers_replace
    }
  }
}

rule "look-up" {
  data = "widget_subnet_ids"
  why  = "The data source has another name."

  become "widget_subnets" {
    lacks = "id"

    rewrite {
      takes = "vpc_id"
      adds  = true

      write {
        filter {
          name   = "vpc-id"
          values = [old.vpc_id]
        }
      }
    }

    redirect "ids" {
      to = toset(new.ids)
    }
  }
}

rule "respell" {
  resource = "widget_vault"
  why      = "Values are case-sensitive."

  respell {
    paths   = ["method", "policy.rights", "fast"]
    values  = ["Static", "Get", "List"]
    renamed = { GRS = "Geo", "1" = true }
  }
}

rule "inspect" {
  resource = "widget_queue"
  why      = "The queue takes ids."

  rewrite {
    takes = ["account_name", "roles"]

    write {
      account_id = sibling(old.account_name, "widget_account.name", "id")
      role       = length(old.roles) == 1 ? old.roles[0] : null
      has_policy = written(old.policy) && !shows(old.policy, "")
    }
  }

  pin "timeout" {
    value = 10
    when  = old.path != null
  }
}

rule "ignore" {
  resource = "widget_lamp"
  why      = "The shade no longer keeps the colour that the service chose."
  effect   = "disrupts"

  ignore "shade.colour" {
    when = !coalesce(old.is_spare, false)
  }
}
