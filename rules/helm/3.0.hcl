# Checked against the schemas and the source of 2.17.0 and 3.1.2.
provider  = "hashicorp/helm"
since     = "3.0.0"
guide     = "https://registry.terraform.io/providers/hashicorp/helm/latest/docs/guides/v3-upgrade-guide"
terraform = "1.0.0"

recommended "3.0.2" {
  why = "Earlier 3.0 releases fail to upgrade some states, and run `postrender` where none is set."
}

steps = [
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  {
    text    = "Expect the first plan to update each release in place. That makes a new revision with the same values, and runs the chart's upgrade hooks."
    if_used = "helm_release"
  },
  {
    text    = "Where `recreate_pods` is true, that update restarts the release's pods."
    if_used = "helm_release.recreate_pods"
  },
]

rule "provider-settings" {
  provider_block = true
  why            = "`kubernetes`, its `exec` and `experiments` are now objects, and the `registry` blocks are the list `registries`."

  to_object "kubernetes" {
    keys = [
      "client_certificate", "client_key", "cluster_ca_certificate", "config_context", "config_context_auth_info",
      "config_context_cluster", "config_path", "config_paths", "host", "insecure", "password", "proxy_url",
      "tls_server_name", "token", "username",
    ]

    to_object "exec" {
      keys = ["api_version", "args", "command", "env"]
    }
  }

  to_object "experiments" {
    keys = ["manifest"]
  }

  to_list "registry" {
    as   = "registries"
    keys = ["password", "url", "username"]
  }
}

rule "set-lists" {
  resource = "helm_release"
  data     = "helm_template"
  why      = "`set`, `set_list` and `set_sensitive` are now lists of objects instead of blocks."

  to_list "set" {
    keys   = ["name", "type", "value"]
    unique = "name"
  }

  to_list "set_list" {
    keys = ["name", "value"]
  }

  to_list "set_sensitive" {
    keys   = ["name", "type", "value"]
    unique = "name"
  }
}

rule "postrender" {
  resource = "helm_release"
  data     = "helm_template"
  why      = "`postrender` is now an object instead of a block. The guide leaves this out."

  to_object "postrender" {
    keys = ["args", "binary_path"]
  }
}

rule "metadata" {
  resource = "helm_release"
  why      = "A release's `metadata` is now one object instead of a list of one. The guide leaves this out."

  unwrap "metadata" {
    presence = "always"
  }
}

rule "set-string" {
  data   = "helm_template"
  why    = <<-TEXT
    `set_string` is gone. Helm 2 accepted it and never passed it to the chart, so deleting it renders the same
    manifests. The guide leaves this out.
  TEXT
  effect = "none"
  risk   = "These values never reached the chart. If they should, add them to `set` with `type = \"string\"`."

  remove {
    arguments = ["set_string"]
  }
}

rule "empty-list-values" {
  resource = "helm_release"
  data     = "helm_template"
  why      = "Helm 2 left empty strings out of a `set_list` value; Helm 3 passes them to the chart."
  effect   = "changes_in_place"

  advise {
    set         = "set_list.value"
    matching    = ""
    or_unknown  = true
    stays_valid = true
    remedy      = "If the list can hold an empty string, wrap it in `compact()`: Helm 3 no longer drops those."
  }
}

rule "subchart-notes" {
  data   = "helm_template"
  why    = "In `helm_template`, `render_subchart_notes` now defaults to false instead of true."
  effect = "none"

  advise {
    read        = "notes"
    stays_valid = true
    remedy      = "To keep the notes of subcharts in it, set `render_subchart_notes = true`."
  }
}

rule "upgrade-install" {
  resource = "helm_release"
  until    = "3.1.0"
  why      = "`upgrade_install` is missing from 3.0, and back in 3.1.0."
  effect   = "none"

  advise {
    set    = "upgrade_install"
    remedy = "Upgrade to 3.1.0 or later instead: 3.0 lacks this argument."
  }
}
