# Checked against the schemas of 1.13.3 and 2.38.0. The source shows which release it was.
provider = "hashicorp/kubernetes"
since    = "2.12.0"
guide    = "https://github.com/hashicorp/terraform-provider-kubernetes/blob/v2.12.0/CHANGELOG.md"

rule "topology-key" {
  resource = "kubernetes_{cron_job,daemonset,deployment,job,pod,replication_controller,stateful_set}"
  why      = "Each term of a pod's affinity must now have a `topology_key`, as Kubernetes itself demands."

  advise {
    unset  = "{spec,spec.template.spec,spec.job_template.spec.template.spec}.affinity.pod_{affinity,anti_affinity}.{preferred_during_scheduling_ignored_during_execution.pod_affinity_term,required_during_scheduling_ignored_during_execution}.topology_key"
    remedy = "Set it to the label of the nodes that the term is about, such as `kubernetes.io/hostname`."
  }
}
