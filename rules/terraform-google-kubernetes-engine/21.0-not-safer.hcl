module = [
  "terraform-google-modules/kubernetes-engine/google",
  "terraform-google-modules/kubernetes-engine/google//modules/{private,beta-private,beta-public}-cluster{,-update-variant}",
  "terraform-google-modules/kubernetes-engine/google//modules/beta-autopilot-{private,public}-cluster",
]

name  = "terraform-google-kubernetes-engine"
since = "21.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/main/docs/upgrading_to_v21.0.md"

rule "kube-dns" {
  why = "The module now sets the data of the ConfigMap `kube-dns`, and no longer owns it."

  removed {
    from      = "kubernetes_config_map.kube-dns"
    when      = written(old.stub_domains) && length(old.stub_domains) > 0 && !(written(old.upstream_nameservers) && length(old.upstream_nameservers) > 0)
    otherwise = "Before the apply, remove the ConfigMap `kube-dns` of this call from the state. Otherwise it is deleted."
  }

  removed {
    from      = "kubernetes_config_map.kube-dns-upstream-namservers"
    when      = written(old.upstream_nameservers) && length(old.upstream_nameservers) > 0 && !(written(old.stub_domains) && length(old.stub_domains) > 0)
    otherwise = "Before the apply, remove the ConfigMap `kube-dns` of this call from the state. Otherwise it is deleted."
  }

  removed {
    from      = "kubernetes_config_map.kube-dns-upstream-nameservers-and-stub-domains"
    when      = written(old.stub_domains) && length(old.stub_domains) > 0 && written(old.upstream_nameservers) && length(old.upstream_nameservers) > 0
    otherwise = "Before the apply, remove the ConfigMap `kube-dns` of this call from the state. Otherwise it is deleted."
  }

  differs = "kubernetes_config_map_v1_data"
}
