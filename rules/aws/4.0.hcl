# Written from the version 4 guide and changelog, and checked with builds of 3.74.1 and 4.67.0.
# What version 4 only deprecates is in the pack of the release that removes it, or in 4.15-buckets.hcl.
provider = "hashicorp/aws"
since    = "4.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/aws/latest/docs/guides/version-4-upgrade"

steps = [
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
  {
    text    = "From now on, deleting a setting such as `policy` or `lifecycle_rule` from an `aws_s3_bucket` leaves it on the bucket. The clean-up turns these into resources that can be destroyed."
    if_used = "aws_s3_bucket.{acceleration_status,acl,cors_rule,grant,lifecycle_rule,logging,object_lock_configuration,policy,replication_configuration,request_payer,server_side_encryption_configuration,versioning,website}"
  },
]

recommended "4.9.0" {
  why = "Earlier releases of version 4 refuse a bucket's inline settings, such as `acl` and `versioning`."
}

rule "profile-4" {
  provider_block = true
  why            = "A `profile` in the code now wins over credentials in the environment, and fails where it does not exist."
  effect         = "none"

  advise {
    set         = "profile"
    stays_valid = true
    remedy      = "If a runner has its credentials in environment variables, delete the argument and use `AWS_PROFILE` elsewhere."
  }
}

rule "log-group-lookup-arn" {
  data   = "aws_cloudwatch_log_group"
  why    = "The `arn` of a log group that is looked up no longer ends in `:*`. Policies and CloudTrail need that ending to reach its streams."
  effect = "changes_access"

  redirect "arn" {
    to          = "${new.arn}:*"
    stays_valid = true
  }
}

rule "target-launch-type" {
  resource = "aws_cloudwatch_event_target"
  why      = "`launch_type` no longer defaults to `EC2`, and may not be empty."
  effect   = "disrupts"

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

rule "bucket-website-outputs" {
  resource = "aws_s3_bucket"
  why      = "These are only outputs."
  differs  = ["website_domain", "website_endpoint"]

  remove {
    arguments      = ["website_domain", "website_endpoint"]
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
  effect   = "none"

  advise {
    set         = "stickiness.type"
    matching    = "lb_cookie"
    when        = contains(["TCP", "TCP_UDP", "TLS", "UDP"], old.protocol)
    stays_valid = true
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

rule "connect-timeouts" {
  resource = "aws_connect_hours_of_operation"
  why      = "This type waits for nothing."

  remove {
    arguments = "timeouts"
  }
}

rule "bucket-object-lookup" {
  data  = "aws_s3_bucket_object"
  stage = "cleanup"
  why   = "`aws_s3_bucket_object` is deprecated. `aws_s3_object` reads the same."

  become "aws_s3_object" {}
}

rule "bucket-objects-lookup" {
  data  = "aws_s3_bucket_objects"
  stage = "cleanup"
  why   = "`aws_s3_bucket_objects` is deprecated. `aws_s3_objects` lists the same."

  become "aws_s3_objects" {}
}

rule "bucket-object" {
  resource = "aws_s3_bucket_object"
  stage    = "cleanup"
  why      = "`aws_s3_bucket_object` is deprecated in favour of `aws_s3_object`. The provider cannot move one to the other, and an import uploads the object again."
  effect   = "none"

  advise {
    declared = true
    outcome  = "note"
    remedy   = "Where a new version of the object does no harm, change the type, and add a `removed` block with `destroy = false` for the old address. Without that block, the object is deleted."
  }
}

rule "bucket-inline-settings" {
  resource = "aws_s3_bucket"
  until    = "4.9.0"
  why      = "Releases before 4.9 refuse a bucket's inline settings."

  gone {
    paths          = ["{acceleration_status,acl,cors_rule,grant,lifecycle_rule,logging,object_lock_configuration.rule,policy}", "{replication_configuration,request_payer,server_side_encryption_configuration,versioning,website}"]
    remedy         = "Upgrade to 4.9 or later, which takes them again."
    stays_readable = true
  }
}
