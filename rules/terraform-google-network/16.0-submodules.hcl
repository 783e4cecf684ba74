module = [
  "terraform-google-modules/network/google//modules/{vpc,subnets,subnets-beta,routes,routes-beta,firewall-rules,network-peering}",
  "terraform-google-modules/network/google//modules/{fabric-net-firewall,fabric-net-svpc-access,vpc-serverless-connector-beta}",
  "terraform-google-modules/network/google//modules/{network-firewall-policy,hierarchical-firewall-policy,network-connectivity-center}",
]

name  = "terraform-google-network"
since = "16.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"
