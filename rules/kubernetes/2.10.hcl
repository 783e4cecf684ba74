# Checked against the schema of 3.1.0.
provider = "hashicorp/kubernetes"
since    = "2.10.0"
guide    = "https://github.com/hashicorp/terraform-provider-kubernetes/blob/v2.10.0/CHANGELOG.md"

rule "manifest-wait" {
  resource = "kubernetes_manifest"
  stage    = "cleanup"
  why      = "The argument `wait_for` is deprecated for the block `wait`."

  rewrite {
    takes = "wait_for"

    write {
      wait {
        _when  = old.wait_for != null
        fields = lookup(old.wait_for, "fields", null)
      }
    }
  }

  keeps {
    equal = old.wait_for.fields == new.wait.fields
  }
}
