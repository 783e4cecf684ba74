module = "terraform-google-modules/kubernetes-engine/google//modules/safer-cluster{,-update-variant}"
name   = "terraform-google-kubernetes-engine"
since  = "10.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v10.0.md"

rule "safer-pod-security" {
  why    = "Pod security policies are no longer on by default."
  effect = "changes_access"

  pin "enable_pod_security_policy" {
    value = true
    when  = !written(old.pod_security_policy_config)
  }
}
