module = "acme/pools/widget"
name   = "pools"
since  = "2.0.0"

rule "inside" {
  why    = "Pools have other settings."
  inside = "pools.*"

  rename "cluster_version" {
    to = "version"
  }

  remove {
    arguments = "unused"
  }

  pin "image" {
    value = "old"
    when  = call.image == null
  }

  rewrite {
    takes = ["cores", "limits"]

    write {
      cpu {
        cores = old.cores
        most  = old.limits.cpu
      }
    }
  }
}

rule "regroup" {
  why = "Rules and listeners are maps."

  regroup "rules" {
    is_map = true
    to     = old.type == "in" ? "inbound" : "outbound"
  }

  regroup "ports" {
    to   = "inbound"
    key  = "port_${item}"
    adds = true
  }

  regroup "targets" {
    to    = "sources"
    value = { id = item }
  }

  rewrite {
    takes = "disk"

    write {
      disk = one(old.disk)
    }
  }
}

rule "spread" {
  why = "Groups have no defaults."

  spread "group_defaults" {
    into = "groups"
  }
}

rule "split" {
  why = "Users are a module of their own."

  split_call "users" {
    folder = "modules/users"
    takes  = "users"

    write {
      pool  = self.name
      users = old.users
    }

    moved {
      over = old.users
      from = "widget_user.this[${key}]"
      to   = "widget_user.this[\"${item}\"]"
    }
  }
}

rule "state" {
  why    = "Listeners are kept by key."
  inside = "listeners.*"

  moved {
    from = "widget_listener.main[${key}]"
    to   = "widget_listener.this[\"${key}\"]"
  }
}

rule "handover" {
  why = "The log is another resource."

  removed {
    from = "widget_log.old"
    when = old.log != null
  }

  import {
    to   = "widget_log_v2.this[0]"
    id   = old.log
    when = old.log != null
  }
}

rule "password" {
  why = "The module makes no password."

  move_out "random_password.main[0]" {
    when   = old.random_password
    input  = "password"
    output = "result"

    write {
      length = 16
    }
  }

  redirect "password" {
    to_input = "password"
  }

  pin "groups" {
    value = null
    when  = old.random_password
  }
}

rule "ids" {
  why = "The ids are in `pools`."

  redirect "ids" {
    to = new.pools[*].id
  }
}
