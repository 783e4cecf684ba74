module = "terraform-google-modules/network/google"
name   = "terraform-google-network"
since  = "11.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/docs/upgrading_to_v11.0.0.md"
