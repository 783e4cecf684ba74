# Checked against the source of 2.43.0, 2.44.0 and 2.53.1.
provider = "hashicorp/azuread"
since    = "2.44.0"
guide    = "https://github.com/hashicorp/terraform-provider-azuread/blob/v2.53.1/CHANGELOG.md"

recommended "2.44.1" {
  why = "2.44.0 replaces each password, certificate and credential whose `application_object_id` is an application's `id`."
}

rule "application-id" {
  resource = "azuread_application"
  why      = <<-TEXT
    An application's `id` was its object id, and is now `/applications/` followed by that. Its `object_id` has the old
    value. An `import` takes the new form.
  TEXT
  effect   = "replaces"

  redirect "id" {
    to          = new.object_id
    stays_valid = true
    except_in   = ["azuread_application_*.application_{id,object_id}", "import.azuread_application"]
    always_in   = "azure{ad,rm}_*object_id"
  }

  prefix_id {
    prefix      = "/applications/"
    of          = "azuread_application"
    bare_output = "object_id"
  }
}

rule "application-lookup-id" {
  data   = "azuread_application"
  since  = "2.46.0"
  why    = "The data source's `id` was the object id, and is now `/applications/` followed by that. Its `object_id` has the old value."
  effect = "replaces"

  redirect "id" {
    to          = new.object_id
    stays_valid = true
    except_in   = ["azuread_application_*.application_{id,object_id}", "import.azuread_application"]
    always_in   = "azure{ad,rm}_*object_id"
  }
}

# These two only date the code. A clean-up rule gives no such clue.
rule "client-id-argument" {
  resource = "azuread_service_principal"
  data     = "azuread_{application,service_principal}"
  why      = "`client_id` is new."
  adds     = "client_id"
}

rule "application-id-argument" {
  resource = "azuread_application_{certificate,federated_identity_credential,password,pre_authorized}"
  why      = "`application_id` is new."
  adds     = "application_id"
}

rule "client-id" {
  resource      = "azuread_{application,service_principal}"
  data          = "azuread_{application,service_principal}"
  stage         = "cleanup"
  required_from = "3.0.0"
  why           = "What was `application_id` is now `client_id`. Where the old name is still in use, it means an application's `id`."
  differs       = ["application_id", "client_id"]

  rename "application_id" {
    to = "client_id"
  }
}

rule "client-ids" {
  data          = "azuread_service_principals"
  stage         = "cleanup"
  required_from = "3.0.0"
  why           = "`application_ids` is now `client_ids`, and each principal's `application_id` is its `client_id`."

  rename "application_ids" {
    to = "client_ids"
  }

  rename "service_principals.application_id" {
    to = "client_id"
  }
}

rule "authorized-client" {
  resource      = "azuread_application_pre_authorized"
  stage         = "cleanup"
  required_from = "3.0.0"
  why           = "`authorized_app_id` is now `authorized_client_id`."
  differs       = ["authorized_app_id", "authorized_client_id"]

  rename "authorized_app_id" {
    to = "authorized_client_id"
  }
}

# The new argument came with 2.44, but only from 2.46 on does the data source's `id` fit it.
rule "application-object-id" {
  resource      = "azuread_application_{certificate,federated_identity_credential,password,pre_authorized}"
  since         = "2.46.0"
  stage         = "cleanup"
  required_from = "3.0.0"
  why           = <<-TEXT
    `application_id` has taken the place of `application_object_id`. It takes the application's `id`, which is
    `/applications/` followed by the object id. A refresh puts that in the state, so nothing is replaced.
  TEXT
  differs       = ["application_object_id", "application_id"]
  steps         = ["Make the first plan with a refresh. With `-refresh=false`, it may replace passwords and certificates."]

  prefix_id "application_object_id" {
    to          = "application_id"
    prefix      = "/applications/"
    of          = "azuread_application{,_registration}"
    bare_output = "object_id"
    took_both   = "2.44.0"
  }

  redirect "application_object_id" {
    to = basename(new.application_id)
  }
}
