module = "terraform-google-modules/network/google"
name   = "terraform-google-network"
since  = "5.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"
