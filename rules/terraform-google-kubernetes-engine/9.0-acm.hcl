module = "terraform-google-modules/kubernetes-engine/google//modules/{acm,config-sync}"
name   = "terraform-google-kubernetes-engine"
since  = "9.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v9.0.md"

rule "acm-key" {
  why    = "The module keeps the key for the git repository under another address."
  effect = "changes_access"

  advise {
    declared    = true
    when        = coalesce(old.create_ssh_key, true)
    stays_valid = true
    remedy      = "Before the apply, move `tls_private_key.git_creds` in the state to `k8sop_creds` in the nested operator module. Otherwise a new key is made, which the repository does not know."
  }
}
