# No rules: by its changelog, this release only added Terraform 0.12.
provider = "hashicorp/tls"
since    = "2.0.0"
guide    = "https://github.com/hashicorp/terraform-provider-tls/blob/v2.0.0/CHANGELOG.md"
