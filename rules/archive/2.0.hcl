# No rules: this release only dropped Terraform 0.11. Checked against the schemas of 1.3.0 and 2.8.0.
# The resource `archive_file` was deprecated for some years, and no longer is.
provider  = "hashicorp/archive"
since     = "2.0.0"
guide     = "https://github.com/hashicorp/terraform-provider-archive/blob/v2.0.0/CHANGELOG.md"
terraform = "0.12.0"
