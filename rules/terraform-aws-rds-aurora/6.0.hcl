module = "terraform-aws-modules/rds-aurora/aws"
name   = "terraform-aws-rds-aurora"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds-aurora/blob/master/docs/UPGRADE-6.0.md"

rule "renamed-6" {
  why = "These inputs are now named for the provider's arguments."

  rename "instance_type" { to = "instance_class" }
  rename "password" { to = "master_password" }
  rename "username" { to = "master_username" }
}

rule "autoscaling" {
  effect = "replaces"
  why    = <<-EOT
    The inputs and resources for autoscaling have other names. The least capacity no longer sets the number of
    instances.
  EOT

  pin "replica_scale_min" {
    value = 2
    when = (
      written(old.replica_scale_enabled)
      && (!is_literal(old.replica_scale_enabled) || old.replica_scale_enabled)
    )
  }

  # The rule `instances` reads the number from here.
  rewrite {
    takes = "replica_count"
    when = (
      written(old.replica_scale_enabled)
      && (!is_literal(old.replica_scale_enabled) || old.replica_scale_enabled)

    )
    write {
      replica_count = old.replica_scale_enabled ? old.replica_scale_min : old.replica_count
    }
  }

  pin "replica_count" {
    value = old.replica_scale_enabled ? old.replica_scale_min : 1
    when = (
      written(old.replica_scale_enabled)
      && (!is_literal(old.replica_scale_enabled) || old.replica_scale_enabled)
    )
  }

  moved {
    from = "aws_appautoscaling_target.read_replica_count"
    to   = "aws_appautoscaling_target.this"
    when = old.replica_scale_enabled
  }

  moved {
    from = "aws_appautoscaling_policy.autoscaling_read_replica_count"
    to   = "aws_appautoscaling_policy.this"
    when = old.replica_scale_enabled
  }

  rename "replica_scale_enabled" { to = "autoscaling_enabled" }
  rename "replica_scale_min" { to = "autoscaling_min_capacity" }
  rename "replica_scale_max" { to = "autoscaling_max_capacity" }
  rename "replica_scale_cpu" { to = "autoscaling_target_cpu" }
  rename "replica_scale_connections" { to = "autoscaling_target_connections" }
  rename "replica_scale_in_cooldown" { to = "autoscaling_scale_in_cooldown" }
  rename "replica_scale_out_cooldown" { to = "autoscaling_scale_out_cooldown" }
}

rule "instances" {
  effect = "replaces"
  why    = <<-EOT
    The cluster's instances are now the entries of the map `instances`. An entry's key ends the instance's name.
  EOT

  pin "instances" {
    when = (
      is_literal(coalesce(old.replica_count, 1))
      && coalesce(old.replica_count, 1) * 1 == 1
      && !written(old.instances_parameters)

    )
    value = {
      1 = { promotion_tier = 1 }
    }
  }

  pin "instances" {
    when = (
      is_literal(coalesce(old.replica_count, 1))
      && coalesce(old.replica_count, 1) * 1 == 2
      && !written(old.instances_parameters)
      && !written(old.instance_type_replica)

    )
    value = {
      1 = { promotion_tier = 1 }
      2 = { promotion_tier = 2 }
    }
  }

  pin "instances" {
    when = (
      is_literal(coalesce(old.replica_count, 1))
      && coalesce(old.replica_count, 1) * 1 == 2
      && !written(old.instances_parameters)
      && written(old.instance_type_replica)

    )
    value = {
      1 = { promotion_tier = 1 }
      2 = { promotion_tier = 2, instance_class = old.instance_type_replica }
    }
  }

  pin "instances" {
    when = (
      is_literal(coalesce(old.replica_count, 1))
      && coalesce(old.replica_count, 1) * 1 == 3
      && !written(old.instances_parameters)
      && !written(old.instance_type_replica)

    )
    value = {
      1 = { promotion_tier = 1 }
      2 = { promotion_tier = 2 }
      3 = { promotion_tier = 3 }
    }
  }

  pin "instances" {
    when = (
      is_literal(coalesce(old.replica_count, 1))
      && coalesce(old.replica_count, 1) * 1 == 3
      && !written(old.instances_parameters)
      && written(old.instance_type_replica)

    )
    value = {
      1 = { promotion_tier = 1 }
      2 = { promotion_tier = 2, instance_class = old.instance_type_replica }
      3 = { promotion_tier = 3, instance_class = old.instance_type_replica }
    }
  }

  pin "instances" {
    when = (
      is_literal(coalesce(old.replica_count, 1))
      && coalesce(old.replica_count, 1) * 1 == 4
      && !written(old.instances_parameters)
      && !written(old.instance_type_replica)

    )
    value = {
      1 = { promotion_tier = 1 }
      2 = { promotion_tier = 2 }
      3 = { promotion_tier = 3 }
      4 = { promotion_tier = 4 }
    }
  }

  pin "instances" {
    when = (
      is_literal(coalesce(old.replica_count, 1))
      && coalesce(old.replica_count, 1) * 1 == 4
      && !written(old.instances_parameters)
      && written(old.instance_type_replica)

    )
    value = {
      1 = { promotion_tier = 1 }
      2 = { promotion_tier = 2, instance_class = old.instance_type_replica }
      3 = { promotion_tier = 3, instance_class = old.instance_type_replica }
      4 = { promotion_tier = 4, instance_class = old.instance_type_replica }
    }
  }

  moved {
    from = "aws_rds_cluster_instance.this[0]"
    to   = "aws_rds_cluster_instance.this[\"1\"]"
    when = written(old.instances) && coalesce(old.replica_count, 1) > 0
  }

  moved {
    from = "aws_rds_cluster_instance.this[1]"
    to   = "aws_rds_cluster_instance.this[\"2\"]"
    when = written(old.instances) && coalesce(old.replica_count, 1) > 1
  }

  moved {
    from = "aws_rds_cluster_instance.this[2]"
    to   = "aws_rds_cluster_instance.this[\"3\"]"
    when = written(old.instances) && coalesce(old.replica_count, 1) > 2
  }

  moved {
    from = "aws_rds_cluster_instance.this[3]"
    to   = "aws_rds_cluster_instance.this[\"4\"]"
    when = written(old.instances) && coalesce(old.replica_count, 1) > 3
  }

  remove {
    arguments = ["replica_count", "instance_type_replica"]
    only_if   = written(old.instances) || old.replica_count * 1 == 0
    reason    = "`instances` has taken its place"
    otherwise = <<-EOT
      Give `instances` the keys 1, 2 and so on, and move each `aws_rds_cluster_instance.this[0]` to
      `this["1"]` and so on. Otherwise the instances are destroyed.
    EOT
  }

  gone {
    paths  = "instances_parameters"
    remedy = <<-EOT
      Give `instances` the keys 1, 2 and so on, with `identifier`, `instance_class` and `promotion_tier`. Move
      each `aws_rds_cluster_instance.this[0]` to `this["1"]` and so on. Otherwise the instances are destroyed.
    EOT
  }
}

rule "own-subnet-group" {
  effect = "replaces"
  why    = "`db_subnet_group_name` no longer keeps the module from making a subnet group."

  # It existed only without a name, and then it stays.
  differs = "aws_db_subnet_group.this"

  pin "create_db_subnet_group" {
    value = shows(old.db_subnet_group_name, "") ? old.db_subnet_group_name == "" : false
    when  = written(old.db_subnet_group_name)
  }
}

rule "security-group-description" {
  effect = "replaces"
  why    = "The security group has another default description, and a new description replaces the group."

  pin "security_group_description" {
    value = "Managed by Terraform"
    when  = (!is_literal(old.create_security_group) || old.create_security_group)
  }
}

rule "monitoring-role-name" {
  effect = "replaces"
  why    = "The role for enhanced monitoring no longer has a default name."

  fill "iam_role_name" {
    value = "rds-enhanced-monitoring-${old.name}"
    when = (
      written(old.name)
      && written(old.monitoring_interval)
      && !(is_literal(old.monitoring_interval) && old.monitoring_interval < 1)
      && (!is_literal(old.create_monitoring_role) || old.create_monitoring_role)
    )
  }
}

rule "iam-roles" {
  effect = "changes_access"
  why    = "`iam_roles` is now a map, and each role is a resource of its own."

  remove {
    arguments  = "iam_roles"
    only_empty = true
  }

  advise {
    set         = "iam_roles"
    stays_valid = true
    remedy      = "Give each role a `role_arn` and a `feature_name`, and import its `aws_rds_cluster_role_association`."
  }
}

rule "cluster-outputs" {
  why = "The outputs have lost the prefix `rds_`, and the instances are in one map."

  redirect "rds_cluster_arn" { to = new.cluster_arn }
  redirect "rds_cluster_database_name" { to = new.cluster_database_name }
  redirect "rds_cluster_endpoint" { to = new.cluster_endpoint }
  redirect "rds_cluster_hosted_zone_id" { to = new.cluster_hosted_zone_id }
  redirect "rds_cluster_id" { to = new.cluster_id }
  redirect "rds_cluster_master_password" { to = new.cluster_master_password }
  redirect "rds_cluster_master_username" { to = new.cluster_master_username }
  redirect "rds_cluster_port" { to = new.cluster_port }
  redirect "rds_cluster_reader_endpoint" { to = new.cluster_reader_endpoint }
  redirect "rds_cluster_resource_id" { to = new.cluster_resource_id }
  redirect "rds_cluster_engine_version" { to = new.cluster_engine_version_actual }

  redirect "rds_cluster_instance_dbi_resource_ids" { to = values(new.cluster_instances)[*].dbi_resource_id }
  redirect "rds_cluster_instance_endpoints" { to = values(new.cluster_instances)[*].endpoint }
  redirect "rds_cluster_instance_ids" { to = values(new.cluster_instances)[*].id }
}

rule "null-defaults-6" {
  why = "These inputs default to null now. The provider then has the same default, or keeps what the cluster has."
  differs = [
    "var.{engine_mode,engine_version,ca_cert_identifier,auto_minor_version_upgrade,backtrack_window,port}",
    "var.{global_cluster_identifier,replication_source_identifier,source_region,kms_key_id,database_name}",
    "var.{enable_http_endpoint,skip_final_snapshot,deletion_protection,apply_immediately,publicly_accessible}",
    "var.{iam_database_authentication_enabled,copy_tags_to_snapshot,performance_insights_enabled}",
    "var.performance_insights_kms_key_id",
  ]
}
