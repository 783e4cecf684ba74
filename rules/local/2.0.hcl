# No rules: this release only dropped Terraform 0.11. Checked against the schemas of 1.4.0 and 2.9.0.
provider  = "hashicorp/local"
since     = "2.0.0"
guide     = "https://github.com/hashicorp/terraform-provider-local/blob/v2.0.0/CHANGELOG.md"
terraform = "0.12.0"
