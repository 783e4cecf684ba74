# Checked against the source of 2.17.0, 3.0.2 and 3.1.2.
provider = "hashicorp/helm"
since    = "3.1.0"
guide    = "https://github.com/hashicorp/terraform-provider-helm/blob/v3.1.0/CHANGELOG.md"

steps = [
  {
    text    = "Expect the first plan to update each release in place. That makes a new revision with the same values, and runs the chart's upgrade hooks."
    if_used = "helm_release"
  },
  {
    text    = "Where `recreate_pods` is true, that update restarts the release's pods."
    if_used = "helm_release.recreate_pods"
  },
]

rule "new-switches" {
  resource = "helm_release"
  why      = "`upgrade_install` and `take_ownership` now default to false. Both only steer how a release is installed."
  effect   = "changes_in_place"
  differs  = ["take_ownership", "upgrade_install"]
}

rule "recreated-pods" {
  resource = "helm_release"
  why      = <<-TEXT
    The first apply after the upgrade fills in new arguments. That is a `helm upgrade`, which with `recreate_pods`
    deletes the release's pods.
  TEXT
  effect   = "disrupts"

  # Where it is off unless a caller says otherwise, the step is enough.
  advise {
    set         = "recreate_pods"
    when        = old.recreate_pods && (shows(old.recreate_pods, true) || !shows(old.recreate_pods, false, null))
    stays_valid = true
    remedy      = "If the plan updates the release, apply it when the pods may restart."
  }
}
