# Checked against the schemas of 1.13.3 and 2.38.0. The source shows which release it was.
provider = "hashicorp/kubernetes"
since    = "2.3.1"
guide    = "https://github.com/hashicorp/terraform-provider-kubernetes/blob/v2.3.1/CHANGELOG.md"

rule "self-link" {
  resource = [
    "kubernetes_{api_service,certificate_signing_request,cluster_role,cluster_role_binding,config_map,cron_job}",
    "kubernetes_{csi_driver,daemonset,default_service_account,deployment,endpoints,horizontal_pod_autoscaler,ingress}",
    "kubernetes_{job,limit_range,mutating_webhook_configuration,namespace,network_policy,persistent_volume}",
    "kubernetes_{persistent_volume_claim,pod,pod_disruption_budget,pod_security_policy,priority_class}",
    "kubernetes_{replication_controller,resource_quota,role,role_binding,secret,service,service_account,stateful_set}",
    "kubernetes_{storage_class,validating_webhook_configuration}",
  ]
  data = [
    "kubernetes_{config_map,ingress,namespace,persistent_volume_claim,pod,secret,service,service_account}",
    "kubernetes_storage_class",
  ]
  why = "`self_link` is gone. Kubernetes leaves it empty from 1.20 on."

  gone {
    paths  = "{metadata,spec.template.metadata,spec.job_template.metadata,spec.job_template.spec.template.metadata,spec.volume_claim_template.metadata}.self_link"
    remedy = "Use `uid`, or build the path from `namespace` and `name`."
  }
}
