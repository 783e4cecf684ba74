module = "terraform-google-modules/kubernetes-engine/google//modules/safer-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "26.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v26.0.md"

rule "safer-pool-upgrades" {
  why    = "A node pool of a zonal cluster now upgrades itself by default, unless `release_channel` is `UNSPECIFIED`."
  effect = "disrupts"

  advise {
    set         = "regional"
    when        = !old.regional && shows(old.release_channel, null, "UNSPECIFIED")
    stays_valid = true
    remedy      = "Give each pool without `auto_upgrade` the value that the state shows."
  }
}

rule "safer-description" {
  why = "The module ignored `description`, and now gives it to the cluster. Only a new cluster can get one."

  remove {
    arguments = "description"
    unless    = ""
    reason    = "it had no effect, and would now replace the cluster"
  }
}
