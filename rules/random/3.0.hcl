# Checked against the schemas of 2.3.0 and 3.9.0, and by planning on the one what the other had applied.
provider  = "hashicorp/random"
since     = "3.0.0"
guide     = "https://github.com/hashicorp/terraform-provider-random/blob/v3.0.0/CHANGELOG.md"
terraform = "0.12.0"

rule "b64" {
  resource = "random_id"
  why      = "`b64` is gone. `b64_url` has always had the same value."

  redirect "b64" {
    to = new.b64_url
  }
}
