# Written from the version 4 guide and changelog, and checked with builds of 3.74.1 and 4.67.0.
# What version 4 only deprecates is in the pack of the release that removes it, or in 4.15-buckets.hcl.
provider = "hashicorp/aws"
since    = "4.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/aws/latest/docs/guides/version-4-upgrade"

steps = "From now on, deleting a setting such as `policy` or `lifecycle_rule` from an `aws_s3_bucket` leaves it on the bucket. The clean-up turns these into resources that can be destroyed."

recommended "4.9.0" {
  why = "Earlier releases of version 4 refuse a bucket's inline settings, such as `acl` and `versioning`."
}

rule "profile-4" {
  provider_block = true
  why            = "A `profile` in the code now wins over credentials in the environment, and fails where it does not exist."

  advise {
    set         = "profile"
    stays_valid = true
    outcome     = "note"
    remedy      = "If a runner has its credentials in environment variables, delete the argument and use `AWS_PROFILE` elsewhere."
  }
}

rule "provider-settings-4" {
  provider_block = true
  why            = "The provider no longer knows Mobile Analytics."

  remove {
    arguments = "endpoints.mobileanalytics"
    reason    = "no resource used it"
  }

  change_type {
    paths = "skip_metadata_api_check"
    to    = "string"
  }
}

rule "log-group-lookup-arn" {
  data = "aws_cloudwatch_log_group"
  why  = "The `arn` of a log group that is looked up no longer ends in `:*`. Policies and CloudTrail need that ending to reach its streams."

  redirect "arn" {
    to          = "${new.arn}:*"
    stays_valid = true
  }
}

rule "target-launch-type" {
  resource = "aws_cloudwatch_event_target"
  why      = "`launch_type` no longer defaults to `EC2`, and may not be empty."

  pin "ecs_target.launch_type" {
    value = "EC2"
  }

  rewrite "ecs_target" {
    takes = "launch_type"

    write {
      launch_type = shows(old.launch_type, "") && old.launch_type == "" ? null : old.launch_type
    }
  }
}

rule "bucket-outputs" {
  resource = "aws_s3_bucket"
  why      = "These are only outputs."
  differs  = ["arn", "hosted_zone_id", "website_domain", "website_endpoint"]

  remove {
    arguments      = ["arn", "hosted_zone_id", "website_domain", "website_endpoint"]
    stays_readable = true
  }
}

rule "cache-user-arn" {
  resource = "aws_elasticache_user{,_group}"
  why      = "`arn` is only an output."
  differs  = "arn"

  remove {
    arguments      = "arn"
    stays_readable = true
  }
}

rule "own-id-4" {
  resource = ["aws_cognito_user_pool_client", "aws_simpledb_domain"]
  why      = "`id` is only an output."

  remove {
    arguments      = "id"
    stays_readable = true
  }
}

rule "default-subnet-outpost" {
  resource = "aws_default_subnet"
  why      = "A default subnet is never on an Outpost."

  remove {
    arguments      = "outpost_arn"
    stays_readable = true
  }
}

rule "default-dhcp-netbios" {
  resource = "aws_default_vpc_dhcp_options"
  why      = "The default DHCP options cannot be changed."
  differs  = "netbios_{name_servers,node_type}"

  remove {
    arguments      = "netbios_{name_servers,node_type}"
    stays_readable = true
  }
}

rule "opsworks-instance-outputs" {
  resource = "aws_opsworks_instance"
  why      = "These are only outputs."
  differs = [
    "last_service_error_id", "platform", "{private,public}_{dns,ip}", "registered_by", "reported_agent_version",
    "reported_os_{family,name,version}", "root_device_volume_id", "ssh_host_{dsa,rsa}_key_fingerprint",
  ]

  remove {
    arguments = [
      "last_service_error_id", "platform", "{private,public}_{dns,ip}", "registered_by", "reported_agent_version",
      "reported_os_{family,name,version}", "root_device_volume_id", "ssh_host_{dsa,rsa}_key_fingerprint",
    ]
    stays_readable = true
  }
}

rule "authority-lookup-outputs" {
  data = "aws_acmpca_certificate_authority"
  why  = "`revocation_configuration` is only an output."

  remove {
    arguments      = "revocation_configuration"
    stays_readable = true
  }
}

rule "lookup-tags-4" {
  data = ["aws_default_tags", "aws_globalaccelerator_accelerator"]
  why  = "`tags` is only an output."

  remove {
    arguments      = "tags"
    stays_readable = true
  }
}

rule "instance-type-outputs" {
  data = "aws_ec2_instance_type"
  why  = "These are only outputs."

  remove {
    arguments = [
      "default_cores", "default_threads_per_core", "fpgas", "gpus", "hypervisor", "inference_accelerators", "instance_disks",
      "maximum_ipv6_addresses_per_interface", "total_{fpga,gpu}_memory", "total_instance_storage",
    ]
    stays_readable = true
  }
}

rule "default-vpc-pool" {
  resource = "aws_default_vpc"
  why      = "A default VPC's range does not come from a pool."

  remove {
    arguments = "ipv4_{ipam_pool_id,netmask_length}"
  }
}

rule "unmanaged-compute" {
  resource = "aws_batch_compute_environment"
  why      = "An unmanaged environment may no longer have `compute_resources`."
  differs  = "compute_resources"

  remove {
    arguments = "compute_resources"
    beside    = { type = "UNMANAGED" }
  }
}

rule "network-stickiness" {
  resource = "aws_{lb,alb}_target_group"
  why      = "A TCP target group no longer takes cookie stickiness, even where that is switched off."

  advise {
    set         = "stickiness.type"
    matching    = "lb_cookie"
    when        = contains(["TCP", "TCP_UDP", "TLS", "UDP"], old.protocol)
    stays_valid = true
    outcome     = "note"
    remedy      = "Unless the protocol is HTTP or HTTPS, make the type `source_ip`."
  }
}

rule "global-cache-version" {
  resource = "aws_elasticache_global_replication_group"
  why      = "`actual_engine_version` is now `engine_version_actual`."

  redirect "actual_engine_version" {
    to = new.engine_version_actual
  }
}

rule "ontap-unit" {
  resource = "aws_fsx_ontap_storage_virtual_machine"
  why      = "An argument was misspelt."

  rename "active_directory_configuration.self_managed_active_directory_configuration.organizational_unit_distinguidshed_name" {
    to = "organizational_unit_distinguished_name"
  }
}

rule "spot-interruption" {
  resource = "aws_spot_instance_request"
  why      = "The argument is now spelt as in the API."

  rename "instance_interruption_behaviour" {
    to = "instance_interruption_behavior"
  }
}

rule "rotation-tags" {
  resource = "aws_secretsmanager_secret_rotation"
  why      = "A rotation has no tags."

  remove {
    arguments = "tags"
  }
}

rule "connect-timeouts" {
  resource = "aws_connect_{contact_flow,hours_of_operation}"
  why      = "These types wait for nothing."

  remove {
    arguments = "timeouts"
  }
}

rule "snapshot-timeout" {
  resource = "aws_db_snapshot"
  why      = "The wait for a new snapshot is now the `create` timeout."

  rename "timeouts.read" {
    to = "create"
  }
}

rule "stack-settings" {
  resource = "aws_appstream_stack"
  why      = "`application_settings` must say whether they are on."

  fill "application_settings.enabled" {
    value = false
  }
}

rule "permission-stack" {
  resource = "aws_opsworks_permission"
  why      = "A permission must name its stack."

  advise {
    unset  = "stack_id"
    remedy = "Set it to the value that is in the state."
  }
}

rule "certificate-own-domain" {
  resource = "aws_acm_certificate"
  why      = "A plan now lists a certificate's own domain among its alternative names, as AWS always did."
  differs  = "subject_alternative_names"
}
