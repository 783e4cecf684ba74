# The types that 8.0.0 removed. It cannot plan while the state has one.
provider = "hashicorp/google"
also     = "google-beta"
since    = "8.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/google/latest/docs/guides/version_8_upgrade"

rule "iap-oauth-8" {
  resource = "google_iap_{brand,client}"
  data     = "google_iap_client"
  why      = "IAP brands and clients are gone, since Google has shut down their API. They are now managed in the console."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Copy a client's `client_id` and `secret` from the state to variables or a secret, and read them from there. Then delete the block, and run `terraform state rm` on a resource, so that it is not destroyed."
  }
}

rule "notebooks-8" {
  resource = ["google_notebooks_{environment,instance,runtime}", "google_notebooks_{instance,runtime}_iam_{binding,member,policy}"]
  data     = "google_notebooks_{instance,runtime}_iam_policy"
  why      = "Notebooks have reached their end of life, and gave way to Vertex AI Workbench."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Migrate the notebook and its data to a `google_workbench_instance`, and grant access with that type's IAM resources. Before the upgrade, destroy the old resource or run `terraform state rm` on it."
  }
}

rule "ml-engine-8" {
  resource = "google_ml_engine_model"
  why      = "AI Platform gave way to Vertex AI."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Serve the model from a `google_vertex_ai_endpoint`. Delete the block, and run `terraform state rm` on it."
  }
}

rule "beyondcorp-apps-8" {
  resource = "google_beyondcorp_app_{connection,connector,gateway}"
  data     = "google_beyondcorp_app_{connection,connector,gateway}"
  why      = "BeyondCorp's app connectors gave way to security gateways."
  effect   = "none"

  advise {
    declared = true
    remedy   = "Serve the application through a `google_beyondcorp_security_gateway` and a `google_beyondcorp_security_gateway_application`. Before the upgrade, destroy the old resource or run `terraform state rm` on it."
  }
}

rule "vertex-schedule-8" {
  resource   = "google_vertex_ai_schedule"
  checked_in = "7.45.0"
  why        = "`google_vertex_ai_schedule` was a duplicate of `google_colab_schedule`."
  effect     = "none"

  advise {
    declared = true
    remedy   = "Change the type. Then run `terraform state rm` on the old address, and import the same id at the new one. A paused schedule needs `desired_state = \"PAUSED\"`."
  }
}
