module = "terraform-google-modules/kubernetes-engine/google//modules/{workload-identity,auth,services,binary-authorization}"
name   = "terraform-google-kubernetes-engine"
since  = "16.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v16.0.md"
