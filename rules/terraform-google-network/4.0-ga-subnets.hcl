module = [
  "terraform-google-modules/network/google",
  "terraform-google-modules/network/google//modules/subnets",
]

name  = "terraform-google-network"
since = "4.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "subnet-purpose" {
  since  = "4.1.0"
  why    = "The module ignored `purpose` and `role` in a subnet, and now applies them."
  effect = "replaces"

  advise {
    set         = "subnets"
    matching    = "{purpose,role}"
    stays_valid = true
    remedy      = "Delete them from each subnet that does not have them in the state. Otherwise it is replaced."
  }
}
