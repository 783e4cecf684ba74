module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public}-cluster{,-update-variant}",
]

name  = "terraform-google-kubernetes-engine"
since = "19.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v19.0.md"

rule "node-metadata" {
  why    = "`GKE_METADATA_SERVER` is now `GKE_METADATA`, and there is no mode for `SECURE`."
  effect = "none"

  advise {
    set         = "node_metadata"
    matching    = "SECURE"
    outcome     = "manual"
    stays_valid = true
    remedy      = "`SECURE` is refused. Set `UNSPECIFIED` to leave existing pools as they are."
  }

  differs = "var.node_metadata"
}

rule "exposed-metadata" {
  why    = "Releases 19 to 25 pass `EXPOSE` and `GCE_METADATA` on as a mode that the provider refuses."
  effect = "none"
  until  = "26.0.0"

  advise {
    set         = "node_metadata"
    matching    = "{EXPOSE,GCE_METADATA}"
    outcome     = "manual"
    stays_valid = true
    remedy      = "Go on to release 26, or set `UNSPECIFIED` to leave existing pools as they are."
  }
}
