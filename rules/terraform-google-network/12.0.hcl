module = "terraform-google-modules/network/google"
name   = "terraform-google-network"
since  = "12.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/docs/upgrading_to_v12.0.0.md"
