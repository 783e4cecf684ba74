module = "terraform-google-modules/network/google//modules/{fabric-net-firewall,fabric-net-svpc-access,network-peering}"
name   = "terraform-google-network"
since  = "2.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/docs/upgrading_to_v2.0.md"
