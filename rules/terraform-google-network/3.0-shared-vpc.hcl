module = "terraform-google-modules/network/google//modules/fabric-net-svpc-access"
name   = "terraform-google-network"
since  = "3.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "subnet-user-addresses" {
  since = "3.4.0"
  why   = "The bindings of the subnets' users are now kept by the subnet."

  moved {
    over      = old.host_subnets
    from      = "google_compute_subnetwork_iam_binding.network_users[${key}]"
    to        = "google_compute_subnetwork_iam_binding.network_users[\"${item}\"]"
    otherwise = "Before the apply, move each `google_compute_subnetwork_iam_binding.network_users[POSITION]` in the state to `[\"SUBNET\"]`. Otherwise the users may lose the subnet, until the next apply."
  }
}
