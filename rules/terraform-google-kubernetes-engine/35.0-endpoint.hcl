module = [
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,safer}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-private-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "35.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v35.0.md"

rule "private-endpoint-output" {
  why = "With `enable_private_endpoint`, the output `endpoint` is now the private address. It was the public one, which is closed."

  differs = "output.master_ipv4_cidr_block"
}
