module = "terraform-google-modules/kubernetes-engine/google//modules/workload-identity"
name   = "terraform-google-kubernetes-engine"
since  = "16.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v16.0.md"

rule "kubernetes-account-name" {
  since  = "16.1.0"
  why    = "The Kubernetes service account that the module creates is now named by `k8s_sa_name`, where it was by `name`."
  effect = "replaces"

  advise {
    set         = "k8s_sa_name"
    when        = !coalesce(old.use_existing_k8s_sa, false) && old.k8s_sa_name != old.name
    stays_valid = true
    remedy      = "Delete this to keep the account. Otherwise it is replaced by one of this name, which the pods do not use."
  }
}
