# Checked by planning on 2.9.0 what 1.4.0 had applied.
provider = "hashicorp/local"
since    = "2.2.0"
guide    = "https://github.com/hashicorp/terraform-provider-local/blob/v2.2.0/CHANGELOG.md"

# Only reported: `local_sensitive_file` can neither import a file nor take over its state.
rule "sensitive-content" {
  resource = "local_file"
  stage    = "cleanup"
  why      = "`sensitive_content` is deprecated for the type `local_sensitive_file`."

  gone {
    paths  = "sensitive_content"
    remedy = "Write `content = sensitive(…)`. That deletes the file and writes it again, and runs its provisioners; with `create_before_destroy`, it takes a second apply."
  }
}
