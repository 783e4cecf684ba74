# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"

rule "storage-public-items-5" {
  resource = "azurerm_storage_account"
  why      = <<-TEXT
    `allow_nested_items_to_be_public` now defaults to false, which ends anonymous access to the account's public
    containers.
  TEXT
  effect   = "changes_access"

  pin "allow_nested_items_to_be_public" {
    value = true
  }
}

rule "storage-tls-5" {
  resource = "azurerm_storage_account"
  effect   = "none"
  why      = "TLS 1.0 and 1.1 are no longer accepted."

  advise {
    set    = "min_tls_version"
    when   = shows(old.min_tls_version, "TLS1_0", "TLS1_1")
    remedy = "Check that its clients can use TLS 1.2, and set `TLS1_2`."
  }
}

rule "storage-settings-5" {
  resource = "azurerm_storage_account"
  why      = "The settings for queues and the static website are resources of their own, and no longer outputs."

  gone {
    paths      = ["queue_properties", "static_website"]
    only_unset = true
    remedy     = "Read it from an `azurerm_storage_account_queue_properties` or an `azurerm_storage_account_static_website`."
  }
}

# The readers of `id` follow only where the account is found. Otherwise a second run would take an `id` that was once
# `resource_manager_id` for an old one.
rule "storage-parent-5" {
  resource = "azurerm_storage_{container,queue}"
  data     = "azurerm_storage_{container,queue}"
  effect   = "replaces"
  why      = <<-TEXT
    Containers and queues name their account by id. Their own `id` is then the one in Resource Manager, and `url` has
    what it was.
  TEXT
  steps    = <<-TEXT
    The plan must not replace a container or a queue, since that deletes its data. If it does because the account's id
    differs in letter case only, add `storage_account_id` to its `ignore_changes`.
  TEXT
  differs  = "resource_manager_id"

  redirect "id" {
    to          = new.url
    stays_valid = true
    when        = !written(old.storage_account_id) && id_of("azurerm_storage_account", { name = old.storage_account_name }) != null
    shows_old   = true
  }

  redirect "resource_manager_id" {
    to = new.id
  }

  rewrite {
    takes     = "storage_account_name"
    otherwise = <<-TEXT
      Set `storage_account_id` to the account's `id` instead, from a value that is known in a plan. What needs the URL
      that was in this block's `id` must then read `url`.
    TEXT

    write {
      storage_account_id = id_of("azurerm_storage_account", { name = old.storage_account_name })
    }
  }

  keeps {
    equal = coalesce(old.storage_account_id.name, old.storage_account_name) == new.storage_account_id.name
  }
}

rule "storage-share-parent-5" {
  resource = "azurerm_storage_share"
  effect   = "replaces"
  why      = <<-TEXT
    A share names its account by id. Its own `id` is then the one in Resource Manager, `url` has what it was, and
    `rbac_scope_id` has what `resource_manager_id` was.
  TEXT
  steps    = <<-TEXT
    The plan must not replace a share, since that deletes its files. If it does because the account's id differs in
    letter case only, add `storage_account_id` to its `ignore_changes`.
  TEXT
  differs  = "resource_manager_id"

  redirect "id" {
    to          = new.url
    stays_valid = true
    when        = !written(old.storage_account_id) && id_of("azurerm_storage_account", { name = old.storage_account_name }) != null
    shows_old   = true
  }

  redirect "resource_manager_id" {
    to   = new.rbac_scope_id
    when = written(old.storage_account_name)
  }

  redirect "resource_manager_id" {
    to   = new.id
    when = !written(old.storage_account_name)
  }

  rewrite {
    takes     = "storage_account_name"
    otherwise = <<-TEXT
      Set `storage_account_id` to the account's `id` instead, from a value that is known in a plan. What needs the URL
      that was in the share's `id` must then read `url`.
    TEXT

    write {
      storage_account_id = id_of("azurerm_storage_account", { name = old.storage_account_name })
    }
  }

  keeps {
    equal = coalesce(old.storage_account_id.name, old.storage_account_name) == new.storage_account_id.name
  }
}

rule "storage-share-lookup-5" {
  data = "azurerm_storage_share"
  why  = <<-TEXT
    The data source names its account by id. Its own `id` is then the one in Resource Manager, and `rbac_scope_id` has
    what `resource_manager_id` was.
  TEXT

  redirect "resource_manager_id" {
    to   = new.rbac_scope_id
    when = written(old.storage_account_name)
  }

  redirect "resource_manager_id" {
    to   = new.id
    when = !written(old.storage_account_name)
  }

  rewrite {
    takes     = "storage_account_name"
    unread    = "id"
    otherwise = <<-TEXT
      Set `storage_account_id` to the account's `id` instead. The URL that was in `id` is the account's
      `primary_file_endpoint`, followed by the share's name.
    TEXT

    write {
      storage_account_id = id_of("azurerm_storage_account", { name = old.storage_account_name })
    }
  }

  keeps {
    equal = coalesce(old.storage_account_id.name, old.storage_account_name) == new.storage_account_id.name
  }
}

rule "learning-share-id-5" {
  resource = "azurerm_machine_learning_datastore_fileshare"
  why      = "The datastore takes the share's `id`, and no longer the form that `rbac_scope_id` has."

  rewrite {
    takes = "storage_fileshare_id"
    when  = sibling(old.storage_fileshare_id, "azurerm_storage_share.rbac_scope_id", "id") != null

    write {
      storage_fileshare_id = sibling(old.storage_fileshare_id, "azurerm_storage_share.rbac_scope_id", "id")
    }
  }
}

rule "storage-table-parent-5" {
  resource = "azurerm_storage_table"
  data     = "azurerm_storage_table"
  why      = "A table names its account by id. Its own `id` is then the one in Resource Manager, and no longer a URL."
  steps    = <<-TEXT
    The plan must not replace a table, since that deletes its data. If it does because the account's id differs in
    letter case only, add `storage_account_id` to its `ignore_changes`.
  TEXT
  effect   = "none"

  advise {
    read        = "id"
    stays_valid = true
    remedy      = <<-TEXT
      As a `storage_table_id`, it is right. For the URL, put `Tables('NAME')` after the account's
      `primary_table_endpoint`.
    TEXT
  }

  rewrite {
    takes     = "storage_account_name"
    otherwise = "Set `storage_account_id` to the account's `id` instead, from a value that is known in a plan."

    write {
      storage_account_id = id_of("azurerm_storage_account", { name = old.storage_account_name })
    }
  }

  keeps {
    equal = coalesce(old.storage_account_id.name, old.storage_account_name) == new.storage_account_id.name
  }
}

rule "storage-table-url-5" {
  resource = "azurerm_storage_table_entity"
  data     = "azurerm_storage_table_{entity,entities}"
  effect   = "none"
  why      = "`storage_table_id` no longer takes the table's URL."

  advise {
    set      = "storage_table_id"
    matching = "https://*"
    remedy   = "Give the table's `id`, which is that of its account with `/tableServices/default/tables/NAME` after it."
  }
}

# It follows the containers' rule, which gives each of them the `storage_account_id` that is compared here.
rule "storage-blob-parent-5" {
  resource = "azurerm_storage_blob"
  data     = "azurerm_storage_blob"
  why      = "A blob names its container by id."

  # Azure makes `$web` when the website is switched on, so a new workspace needs the blob to wait for that.
  rewrite {
    takes = ["storage_account_name", "storage_container_name"]
    when = (
      old.storage_container_name == "$web" && id_of(
        "azurerm_storage_account_static_website",
        { storage_account_id = id_of("azurerm_storage_account", { name = old.storage_account_name }) },
      ) != null
    )

    write {
      storage_container_id = "${sibling(
        id_of(
          "azurerm_storage_account_static_website",
          { storage_account_id = id_of("azurerm_storage_account", { name = old.storage_account_name }) },
        ),
        "azurerm_storage_account_static_website.id",
        "storage_account_id",
      )}/blobServices/default/containers/${old.storage_container_name}"
    }
  }

  rewrite {
    takes     = ["storage_account_name", "storage_container_name"]
    otherwise = <<-TEXT
      Set `storage_container_id` instead: the container's `id`, which is that of its account with
      `/blobServices/default/containers/NAME` after it.
    TEXT

    write {
      storage_container_id = id_of(
        "azurerm_storage_container",
        { name = old.storage_container_name, storage_account_id = id_of("azurerm_storage_account", { name = old.storage_account_name }) },
        "${id_of("azurerm_storage_account", { name = old.storage_account_name })}/blobServices/default/containers/${item}",
      )
    }
  }

  keeps {
    equal = [
      old.storage_container_name == new.storage_container_id.name,
      old.storage_account_name == new.storage_container_id.storage_account_name,
    ]
  }
}

rule "storage-names" {
  resource = "azurerm_storage_{blob,table}"
  data     = "azurerm_storage_{blob,table}"
  stage    = "cleanup"
  since    = "4.77.0"
  why      = "Blobs and tables now name what they lie in by id."

  gone {
    paths  = "storage_account_name"
    remedy = <<-TEXT
      Give a table `storage_account_id`, and a blob `storage_container_id`, in place of the names. The upgrade to 5.0
      does this.
    TEXT
  }
}
