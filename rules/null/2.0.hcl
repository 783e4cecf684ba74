# No rules: this release only prepared for Terraform 0.12.
provider = "hashicorp/null"
since    = "2.0.0"
guide    = "https://github.com/hashicorp/terraform-provider-null/blob/v2.0.0/CHANGELOG.md"
