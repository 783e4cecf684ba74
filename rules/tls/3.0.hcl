# No rules: this release only dropped Terraform 0.11. The schemas of 2.2.0 and 3.1.0 are the same.
provider  = "hashicorp/tls"
since     = "3.0.0"
guide     = "https://github.com/hashicorp/terraform-provider-tls/blob/v3.0.0/CHANGELOG.md"
terraform = "0.12.0"
