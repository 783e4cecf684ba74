module = "terraform-google-modules/kubernetes-engine/google//modules/safer-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "18.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/CHANGELOG.md"

rule "safer-dataplane" {
  why    = "The cluster now has Dataplane V2 by default, which only a new cluster can get."
  effect = "replaces"

  pin "datapath_provider" { value = "DATAPATH_PROVIDER_UNSPECIFIED" }
}
