module = "terraform-google-modules/kubernetes-engine/google//modules/{beta-private,beta-public,safer}-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "10.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v10.0.md"

rule "pod-security" {
  why = "`pod_security_policy_config` is now the switch `enable_pod_security_policy`."

  rewrite {
    takes     = "pod_security_policy_config"
    otherwise = "Set `enable_pod_security_policy` to its `enabled`."

    write {
      enable_pod_security_policy = one(old.pod_security_policy_config).enabled
    }
  }

  differs = "{,module.gke.}google_container_cluster.primary.pod_security_policy_config"
}
