module = "terraform-google-modules/network/google//modules/routes"
name   = "terraform-google-network"
since  = "16.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "routes-output" {
  why    = "The output `routes` is now a list, where it was a map by name."
  effect = "none"

  redirect "routes" {
    to          = zipmap(new.routes[*].name, new.routes)
    stays_valid = true
  }
}
