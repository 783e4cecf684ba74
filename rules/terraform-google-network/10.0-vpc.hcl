module = [
  "terraform-google-modules/network/google",
  "terraform-google-modules/network/google//modules/vpc",
]

name  = "terraform-google-network"
since = "10.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/docs/upgrading_to_v10.0.0.md"

steps = "The module now manages the network through the provider `google-beta`. Give that the same credentials and settings as `google`."
