module = "terraform-google-modules/kubernetes-engine/google//modules/{workload-identity,auth,services,binary-authorization,fleet-membership}"
name   = "terraform-google-kubernetes-engine"
since  = "24.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v24.0.md"
