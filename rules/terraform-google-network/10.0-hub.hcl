module = "terraform-google-modules/network/google//modules/network-connectivity-center"
name   = "terraform-google-network"
since  = "10.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/docs/upgrading_to_v10.0.0.md"

rule "spoke-project" {
  why    = "A VPC spoke now lies in the project of its network, which the module reads from the second part of `uri`."
  effect = "replaces"

  advise {
    set         = "vpc_spokes"
    stays_valid = true
    remedy      = "Write each `uri` as `projects/PROJECT/global/networks/NAME`. A spoke whose network is in another project than `project_id` is replaced."
  }
}
