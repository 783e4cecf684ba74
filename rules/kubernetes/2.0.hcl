# Checked against the schemas and the source of 1.13.3, 2.0.1 and 2.38.0. A pod's spec is at one of three paths, by type.
# `enable_service_links` gets no pin, whatever the guide says: version 1 left it true, so false would change the pods.
# Nor does a service's `wait_for_load_balancer`: version 1 always waited.
provider  = "hashicorp/kubernetes"
since     = "2.0.0"
guide     = "https://registry.terraform.io/providers/hashicorp/kubernetes/latest/docs/guides/v2-upgrade-guide"
terraform = "0.12.0"

steps = [
  "Wherever Terraform runs with `KUBECONFIG` or `KUBE_CONFIG`, set `KUBE_CONFIG_PATH` too. Version 2 ignores the first two, and `KUBE_LOAD_CONFIG_FILE`.",
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  {
    text    = "The first plan sets new `wait_*` arguments in place, which changes nothing in the cluster."
    if_used = "kubernetes_{daemonset,deployment,ingress,job,service,stateful_set}"
  },
]

recommended "2.0.1" {
  why = "2.0.0 fails to upgrade some states."
}

rule "load-config-file" {
  provider_block = true
  why            = "`load_config_file` is gone. A kubeconfig is now read only where `config_path` names one."

  rewrite {
    takes = ["load_config_file", "config_path"]
    when  = old.config_path != null || !old.load_config_file

    write {
      config_path = coalesce(old.load_config_file, true) ? old.config_path : null
    }
  }

  keeps {
    when  = old.config_path != null || old.load_config_file == false
    equal = (old.load_config_file == false ? null : old.config_path) == new.config_path
  }
}

rule "default-config-path" {
  provider_block = true
  why            = "`config_path` no longer defaults to `KUBECONFIG`, or else `~/.kube/config`."
  effect         = "none"
  risk           = <<-TEXT
    If Terraform runs with `KUBECONFIG` or `KUBE_CONFIG` set, this is another file, and may be another cluster. Then
    delete the line, and set `KUBE_CONFIG_PATH` instead.
  TEXT

  rewrite {
    takes = ["load_config_file", "config_path"]

    write {
      config_path = coalesce(old.load_config_file, true) ? coalesce(old.config_path, "~/.kube/config") : null
    }
  }

  # A context's name shows that a kubeconfig was read, and is not found in a wrong one.
  pin "config_path" {
    value = "~/.kube/config"
    when  = old.config_context != null && old.load_config_file == null
  }

  keeps {
    when  = old.config_path == null && (old.load_config_file == true || (old.load_config_file == null && old.config_context != null))
    equal = (old.load_config_file == false ? null : "~/.kube/config") == new.config_path
  }
}

# Not pinned: in a called module, an empty provider block stands for the caller's.
rule "implicit-kubeconfig" {
  provider_block = true
  why            = "The provider no longer looks for a kubeconfig by itself."
  effect         = "none"

  advise {
    unset       = "config_path"
    when        = old.load_config_file == null && old.config_context == null && old.config_paths == null && (old.host == null || (old.token == null && old.client_key == null && old.password == null && old.exec == null))
    stays_valid = true
    outcome     = "manual"
    remedy      = "If the cluster or the credentials came from a kubeconfig, set `config_path` to it, or `KUBE_CONFIG_PATH` where Terraform runs."
  }
}

rule "resource-maps" {
  resource = "kubernetes_{cron_job,daemonset,deployment,job,pod,replication_controller,stateful_set}"
  why      = <<-TEXT
    A container's `limits` and `requests` are now maps instead of blocks. An empty string in one no longer means "not
    set".
  TEXT
  effect   = "none"

  to_object "{spec,spec.template.spec,spec.job_template.spec.template.spec}.{container,init_container}.resources.limits" {
    keys     = "*"
    presence = "filled"
  }

  to_object "{spec,spec.template.spec,spec.job_template.spec.template.spec}.{container,init_container}.resources.requests" {
    keys     = "*"
    presence = "filled"
  }

  advise {
    set      = "{spec,spec.template.spec,spec.job_template.spec.template.spec}.{container,init_container}.resources.{limits,requests}.{cpu,memory}"
    matching = ""
    remedy   = "Leave it out, or make it null: an empty string now fails the apply."
  }
}

rule "pod-requests" {
  resource = "kubernetes_pod"
  why      = <<-TEXT
    Kubernetes fills in a pod's missing request from its limit. Version 1 accepted that; version 2 replaces the pod on
    each apply.
  TEXT
  effect   = "replaces"

  advise {
    unset  = "spec.{container,init_container}.resources.requests.{cpu,memory}"
    remedy = "If it has a limit, or the namespace has a default, write that value into `requests`."
  }
}

rule "pod-lookup" {
  data  = "kubernetes_pod"
  why   = "In the data source too, `limits` and `requests` are now maps, and the ids of users and groups are strings."
  steps = <<-TEXT
    If the plan fails with `missing expected {`, run `terraform state rm` on each `data.kubernetes_pod`. It is read
    again.
  TEXT

  unwrap "spec.*.container.*.resources.*.limits" {
    presence = "filled"
  }

  unwrap "spec.*.container.*.resources.*.requests" {
    presence = "filled"
  }

  unwrap "spec.*.init_container.*.resources.*.limits" {
    presence = "filled"
  }

  unwrap "spec.*.init_container.*.resources.*.requests" {
    presence = "filled"
  }

  change_type {
    paths = ["spec.{container,init_container}.security_context.run_as_{group,user}", "spec.security_context.{fs_group,run_as_group,run_as_user}"]
    to    = "string"
  }
}

rule "load-balancer-ingress" {
  resource = "kubernetes_{ingress,service}"
  data     = "kubernetes_{ingress,service}"
  why      = "The load balancer's addresses are now under `status`, as in the Kubernetes API."

  redirect "load_balancer_ingress" {
    to = new.status[0].load_balancer[0].ingress
  }
}

rule "template-token" {
  resource = "kubernetes_{cron_job,daemonset,deployment,job,replication_controller,stateful_set}"
  why      = "`automount_service_account_token` now defaults to true. That would hand the pods a token, and restart them."
  effect   = "changes_access"

  pin "{spec.template.spec,spec.job_template.spec.template.spec}.automount_service_account_token" {
    value = false
  }
}

rule "pod-token" {
  resource = "kubernetes_pod"
  why      = "A pod's `automount_service_account_token` now defaults to true, which would replace it."
  effect   = "replaces"

  pin "spec.automount_service_account_token" {
    value = false
  }
}

rule "service-account-token" {
  resource = "kubernetes_service_account"
  why      = "A service account's `automount_service_account_token` now defaults to true, which would hand its pods a token."
  effect   = "changes_access"

  pin "automount_service_account_token" {
    value = false
  }
}

# Not pinned: version 1 showed false here and left the cluster's setting alone, which counts as true.
rule "default-account-token" {
  resource = "kubernetes_default_service_account"
  why      = "`automount_service_account_token` now defaults to true."
  effect   = "changes_in_place"

  advise {
    unset       = "automount_service_account_token"
    stays_valid = true
    remedy      = "The plan sets it to true, which is what Kubernetes assumes for an account that does not say."
  }
}

rule "root-ids" {
  resource = "kubernetes_{cron_job,daemonset,deployment,replication_controller,stateful_set}"
  why      = <<-TEXT
    Version 1 sent 0 for each user or group id that a `security_context` left out; version 2 sends none. The pods would
    restart as the image's user, who may not own their files.
  TEXT
  effect   = "disrupts"
  risk     = <<-TEXT
    0 is root, and is what runs today. To run as the image's user, delete the line. Delete it too if the plan adds it.
  TEXT

  # Version 1 planned null, and sent 0.
  differs = [
    "{spec.template.spec,spec.job_template.spec.template.spec}.security_context.{run_as_user,run_as_group,fs_group}",
    "{spec.template.spec,spec.job_template.spec.template.spec}.{container,init_container}.security_context.{run_as_user,run_as_group}",
  ]

  pin "{spec.template.spec,spec.job_template.spec.template.spec}.security_context.{run_as_user,run_as_group,fs_group}" {
    value = 0
  }

  pin "{spec.template.spec,spec.job_template.spec.template.spec}.{container,init_container}.security_context.{run_as_user,run_as_group}" {
    value = 0
  }
}

rule "pod-root-ids" {
  resource = "kubernetes_{job,pod}"
  why      = <<-TEXT
    Version 1 sent 0 for each user or group id that a `security_context` left out; version 2 sends none. A pod or a job
    would be replaced, and run as the image's user, who may not own their files.
  TEXT
  effect   = "replaces"
  risk     = <<-TEXT
    0 is root, and is what runs today. To run as the image's user, delete the line. Delete it too if the plan adds it.
  TEXT

  # Version 1 planned null, and sent 0.
  differs = [
    "{spec,spec.template.spec}.security_context.{run_as_user,run_as_group,fs_group}",
    "{spec,spec.template.spec}.{container,init_container}.security_context.{run_as_user,run_as_group}",
  ]

  pin "{spec,spec.template.spec}.security_context.{run_as_user,run_as_group,fs_group}" {
    value = 0
  }

  pin "{spec,spec.template.spec}.{container,init_container}.security_context.{run_as_user,run_as_group}" {
    value = 0
  }
}

rule "wait-for-rollout" {
  resource = "kubernetes_{daemonset,stateful_set}"
  why      = "An apply now waits for the rollout by default, and fails if that takes too long."
  effect   = "none"

  pin "wait_for_rollout" {
    value = false
  }
}

rule "wait-for-completion" {
  resource = "kubernetes_job"
  why      = "An apply now waits for a job by default, and fails if that takes more than a minute."
  effect   = "none"

  pin "wait_for_completion" {
    value = false
  }
}

rule "cron-job-lifetime" {
  resource = "kubernetes_cron_job"
  why      = <<-TEXT
    Version 1 sent 0 for a missing `ttl_seconds_after_finished`, so clusters that know it deleted a job as soon as it
    ended.
  TEXT
  effect   = "changes_in_place"

  advise {
    unset       = "spec.job_template.spec.ttl_seconds_after_finished"
    stays_valid = true
    remedy      = "If the plan takes a 0 away here, finished jobs will stay. Set it to 0 to go on as before."
  }
}

rule "job-lifetime" {
  resource = "kubernetes_job"
  why      = <<-TEXT
    Version 1 sent 0 for a missing `ttl_seconds_after_finished`, so clusters that know it deleted a job as soon as it
    ended.
  TEXT
  effect   = "changes_in_place"

  advise {
    unset       = "spec.ttl_seconds_after_finished"
    stays_valid = true
    remedy      = "If the job ran anew on each apply, it will now run once. Set it to 0 to go on as before."
  }
}

rule "numbers-as-strings" {
  resource = "kubernetes_{cron_job,daemonset,deployment,job,pod,replication_controller,stateful_set}"
  why      = <<-TEXT
    Some numbers are now strings, so that 0 differs from "not set".
  TEXT

  change_type {
    paths = [
      "{spec,spec.template.spec,spec.job_template.spec.template.spec}.{container,init_container}.security_context.run_as_{group,user}",
      "{spec,spec.template.spec,spec.job_template.spec.template.spec}.security_context.{fs_group,run_as_group,run_as_user}",
      "{spec,spec.job_template.spec}.ttl_seconds_after_finished",
    ]
    to = "string"
  }
}

rule "replicas" {
  resource = "kubernetes_{deployment,stateful_set}"
  why      = "`replicas` is now a string. Where it is not set, the cluster's count stays, and is no longer put back to 1."

  change_type {
    paths = "spec.replicas"
    to    = "string"
  }
}

rule "downward-quantity" {
  resource = "kubernetes_{cron_job,daemonset,deployment,job,pod,replication_controller,stateful_set}"
  data     = "kubernetes_pod"
  why      = "A downward API item's `quantity` is gone. It never reached the cluster; `divisor` does."

  remove {
    arguments = "{spec,spec.template.spec,spec.job_template.spec.template.spec}.volume.{downward_api,projected.sources.downward_api}.items.resource_field_ref.quantity"
  }
}

rule "controller-template" {
  resource = "kubernetes_replication_controller"
  why      = "A replication controller's `template` must now have `metadata` and `spec`, like that of a deployment."
  effect   = "none"

  gone {
    paths = [
      "spec.template.{active_deadline_seconds,affinity,automount_service_account_token,container,dns_config,dns_policy}",
      "spec.template.{enable_service_links,host_aliases,host_ipc,host_network,host_pid,hostname,image_pull_secrets}",
      "spec.template.{init_container,node_name,node_selector,priority_class_name,readiness_gate,restart_policy}",
      "spec.template.{security_context,service_account_name,share_process_namespace,subdomain}",
      "spec.template.{termination_grace_period_seconds,toleration,volume}",
    ]
    remedy = "Move it into `template.spec`, and run regrade again."
  }

  advise {
    unset  = "spec.template.{metadata,spec}"
    remedy = "Put the pod's settings in `template.spec`, and the `selector`'s labels in `template.metadata.labels`."
  }
}
