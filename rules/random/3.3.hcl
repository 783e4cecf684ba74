# Checked by planning on 3.9.0 what 2.3.0 and 3.1.0 had applied: no string or password is made anew.
provider = "hashicorp/random"
since    = "3.3.0"
guide    = "https://github.com/hashicorp/terraform-provider-random/blob/v3.3.0/CHANGELOG.md"

rule "numeric" {
  resource = "random_{password,string}"
  stage    = "cleanup"
  why      = "`number` is deprecated for `numeric`. The provider keeps both in the state, so the value stays."

  rename "number" {
    to = "numeric"
  }
}
