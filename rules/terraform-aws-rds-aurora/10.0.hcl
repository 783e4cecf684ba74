module = "terraform-aws-modules/rds-aurora/aws"
name   = "terraform-aws-rds-aurora"
since  = "10.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds-aurora/blob/master/docs/UPGRADE-10.0.md"

rule "write-only-password" {
  effect = "changes_in_place"
  why    = "`master_password` is now the write-only `master_password_wo`, which is not kept in the state."
  risk   = <<-EOT
    The next apply sets the same password once more. After that, a new value takes effect only if you also raise
    `master_password_wo_version`.
  EOT

  # A plan does not show a write-only value.
  differs = "aws_rds_cluster.this.master_password{,_wo_version}"

  remove {
    arguments = "master_password"
    only_if   = !written(old.master_password)
    reason    = "it was null"
  }

  rewrite {
    takes     = "master_password"
    only_if   = !written(old.global_cluster_identifier) || !coalesce(old.manage_master_user_password, true)
    otherwise = <<-EOT
      In a global cluster, the module used to ignore the password unless `manage_master_user_password` was
      false. Pass it as `master_password_wo` only if the cluster has it.
    EOT

    write {
      master_password_wo         = old.master_password
      master_password_wo_version = shows(old.master_password, null) ? (old.master_password == null ? null : 1) : 1
    }
  }

  redirect "cluster_master_password" { to_input = "master_password_wo" }
}

rule "renamed-10" {
  why = "These inputs have other names."

  rename "db_cluster_db_instance_parameter_group_name" { to = "cluster_db_instance_parameter_group_name" }
  rename "db_cluster_instance_class" { to = "cluster_instance_class" }
  rename "iam_roles" { to = "role_associations" }
  rename "instance_class" { to = "cluster_instance_class" }
}

rule "parameter-groups" {
  why = <<-EOT
    Each parameter group is now an object. It has another default description, and a new description replaces
    the group.
  EOT

  rewrite {
    takes = [
      "create_db_cluster_parameter_group",
      "db_cluster_parameter_group_{name,use_name_prefix,description,family,parameters}",
    ]
    when = written(old.create_db_cluster_parameter_group)

    write {
      cluster_parameter_group {
        _when           = old.create_db_cluster_parameter_group
        name            = old.db_cluster_parameter_group_name
        use_name_prefix = old.db_cluster_parameter_group_use_name_prefix
        description     = coalesce(old.db_cluster_parameter_group_description, "Managed by Terraform")
        family          = old.db_cluster_parameter_group_family
        parameters      = old.db_cluster_parameter_group_parameters
      }

      cluster_parameter_group_name = is_literal(old.create_db_cluster_parameter_group) && old.create_db_cluster_parameter_group ? null : old.db_cluster_parameter_group_name
    }
  }

  rename "db_cluster_parameter_group_name" { to = "cluster_parameter_group_name" }

  rewrite {
    takes = ["create_db_parameter_group", "db_parameter_group_{name,use_name_prefix,description,family,parameters}"]
    when  = written(old.create_db_parameter_group)

    write {
      db_parameter_group {
        _when           = old.create_db_parameter_group
        name            = old.db_parameter_group_name
        use_name_prefix = old.db_parameter_group_use_name_prefix
        description     = coalesce(old.db_parameter_group_description, "Managed by Terraform")
        family          = old.db_parameter_group_family
        parameters      = old.db_parameter_group_parameters
      }

      db_parameter_group_name = is_literal(old.create_db_parameter_group) && old.create_db_parameter_group ? null : old.db_parameter_group_name
    }
  }
}

rule "activity-stream" {
  why = "The activity stream is now an object."

  rewrite {
    takes = [
      "create_db_cluster_activity_stream",
      "db_cluster_activity_stream_{mode,kms_key_id}",
      "engine_native_audit_fields_included",
    ]

    write {
      cluster_activity_stream {
        _when                = old.create_db_cluster_activity_stream
        mode                 = old.db_cluster_activity_stream_mode
        kms_key_id           = old.db_cluster_activity_stream_kms_key_id
        include_audit_fields = old.engine_native_audit_fields_included
      }
    }
  }
}

rule "shard-group" {
  why = "The shard group is now an object."

  rewrite {
    takes = [
      "create_shard_group",
      "compute_redundancy",
      "db_shard_group_identifier",
      "{max,min}_acu",
      "shard_group_{tags,timeouts}",
    ]

    write {
      shard_group {
        _when               = old.create_shard_group
        identifier          = old.db_shard_group_identifier
        compute_redundancy  = old.compute_redundancy
        max_acu             = old.max_acu
        min_acu             = old.min_acu
        publicly_accessible = old.publicly_accessible
        tags                = old.shard_group_tags
        timeouts            = old.shard_group_timeouts
      }
    }
  }
}

rule "monitoring-role" {
  effect = "replaces"
  why    = "The role for enhanced monitoring now has a default name, and no `managed_policy_arns`."

  # It counts only when the role is destroyed.
  differs = "aws_iam_role.rds_enhanced_monitoring.force_detach_policies"

  advise {
    unset = "iam_role_name"
    when = (
      (old.monitoring_interval > 0 || old.cluster_monitoring_interval > 0)
      && coalesce(old.create_monitoring_role, true)
      && (written(old.instances) || written(old.cluster_monitoring_interval))
    )
    stays_valid = true
    remedy      = <<-EOT
      `aws_iam_role.rds_enhanced_monitoring` would be replaced. To keep it, set `iam_role_name` to the name
      that it has in the state.
    EOT
  }

  remove {
    arguments = "iam_role_force_detach_policies"
    reason    = "policies are now always detached when the role is destroyed"
  }

  gone {
    paths  = "iam_role_managed_policy_arns"
    remedy = "Attach each policy with an `aws_iam_role_policy_attachment` of your own."
  }
}

rule "instance-settings" {
  why = "These settings are now given for each entry of `instances`."

  rewrite {
    takes = [
      "auto_minor_version_upgrade",
      "ca_cert_identifier",
      "db_parameter_group_name",
      "monitoring_interval",
      "performance_insights_enabled",
      "performance_insights_kms_key_id",
      "performance_insights_retention_period",
      "publicly_accessible",
    ]
    only_if   = !written(old.monitoring_interval) || !written(old.cluster_monitoring_interval)
    otherwise = <<-EOT
      Move them into each entry of `instances`. An entry's `monitoring_interval` now overrules the cluster's.
    EOT

    write {
      # Not an input of the module: `spread` takes it away again.
      instance_defaults {
        auto_minor_version_upgrade            = old.auto_minor_version_upgrade
        ca_cert_identifier                    = old.ca_cert_identifier
        db_parameter_group_name               = old.db_parameter_group_name
        monitoring_interval                   = old.monitoring_interval
        performance_insights_enabled          = old.performance_insights_enabled
        performance_insights_kms_key_id       = old.performance_insights_kms_key_id
        performance_insights_retention_period = old.performance_insights_retention_period
        publicly_accessible                   = old.publicly_accessible
        monitoring_role_arn                   = old.monitoring_role_arn
      }
    }
  }

  spread "instance_defaults" { into = "instances" }
}

rule "security-group-name" {
  effect = "replaces"
  why    = <<-EOT
    The security group's default description now has the group's name, and a new description replaces the group.
  EOT

  pin "security_group_description" {
    value = "Control traffic to/from RDS Aurora ${old.name}"
    when  = written(old.security_group_name)
  }
}

rule "empty-objects" {
  effect = "replaces"
  why    = "These inputs are now off only if they are null."

  remove {
    arguments = [
      "restore_to_point_in_time",
      "s3_import",
      "scaling_configuration",
      "serverlessv2_scaling_configuration",
    ]
    only_empty = true
  }

  advise {
    set         = "restore_to_point_in_time"
    when        = shows(old.restore_to_point_in_time, [])
    stays_valid = true
    remedy      = "Pass null in place of `{}`."
  }

  advise {
    set         = "s3_import"
    when        = shows(old.s3_import, [])
    stays_valid = true
    remedy      = "Pass null in place of `{}`."
  }

  advise {
    set         = "scaling_configuration"
    when        = shows(old.scaling_configuration, [])
    stays_valid = true
    remedy      = "Pass null in place of `{}`."
  }

  advise {
    set         = "serverlessv2_scaling_configuration"
    when        = shows(old.serverlessv2_scaling_configuration, [])
    stays_valid = true
    remedy      = "Pass null in place of `{}`."
  }
}

rule "null-defaults-10" {
  why = "These inputs default to null now. A cluster keeps the windows that it has."
  differs = [
    "var.preferred_{backup,maintenance}_window",
    "var.{cluster,instance}_timeouts",
    "aws_rds_cluster{,_instance}.this.preferred_{backup,maintenance}_window",
  ]
}

rule "snapshot-tags" {
  effect  = "changes_in_place"
  why     = "`copy_tags_to_snapshot` is now true by default. An Aurora instance has no snapshots of its own."
  differs = "aws_rds_cluster_instance.this.copy_tags_to_snapshot"

  pin "copy_tags_to_snapshot" { value = false }
}
