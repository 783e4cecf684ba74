# Checked with builds of 4.67.0 and 5.100.0.
provider = "hashicorp/aws"
since    = "5.0.0"

rule "database-name" {
  resource = "aws_db_instance"
  why      = "`name` is now `db_name`."

  rename "name" {
    to = "db_name"
  }
}

rule "database-id" {
  resource = "aws_db_instance"
  why      = "`id` was the instance's name, and is now its resource id (`db-…`). Replicas, alarms and snapshots need the name, which is `identifier`."
  effect   = "replaces"

  redirect "id" {
    to          = new.identifier
    stays_valid = true
  }
}

rule "aurora-engine" {
  resource = "aws_rds_{cluster,cluster_instance}"
  why      = "`engine` is now required. Its default was `aurora` (MySQL 5.6), which AWS has retired and the provider refuses."
  effect   = "none"

  advise {
    unset  = "engine"
    remedy = "Set it to the engine that `aws rds describe-db-clusters` shows, most likely `aurora-mysql`. Any other replaces the database."
  }

  advise {
    set      = "engine"
    matching = "aurora"
    remedy   = "The provider refuses `aurora`. Write the engine that `aws rds describe-db-clusters` shows, most likely `aurora-mysql`."
  }
}

rule "cluster-snapshot-replaces" {
  resource = "aws_{docdb,neptune,rds}_cluster"
  why      = "A change of `snapshot_identifier` used to do nothing. It now replaces the cluster, with the snapshot's data."
  effect   = "loses_data"

  advise {
    set            = "snapshot_identifier"
    matching       = "?*"
    or_unknown     = true
    when           = !shows(old.snapshot_identifier, "", null)
    unless_ignored = "snapshot_identifier"
    stays_valid    = true
    remedy         = "Add it to `ignore_changes`."
  }
}

rule "newest-cluster-snapshot" {
  data   = "aws_db_cluster_snapshot"
  why    = "A change of a cluster's `snapshot_identifier` now replaces it. One that is restored from the newest snapshot loses its later data as soon as there is a newer one."
  effect = "loses_data"

  advise {
    set         = "most_recent"
    matching    = "true"
    or_unknown  = true
    stays_valid = true
    remedy      = "Add `snapshot_identifier` to the `ignore_changes` of each cluster that is restored from it."
  }
}

rule "replication-group-names" {
  resource = "aws_elasticache_replication_group"
  why      = "A replication group's description, size and zones have new names. The zones still count only when the group is created, and the first now gets the primary."

  rename "replication_group_description" {
    to = "description"
  }

  rename "number_cache_clusters" {
    to = "num_cache_clusters"
  }

  rename "availability_zones" {
    to = "preferred_cache_cluster_azs"
  }
}

rule "replication-group-shards" {
  resource = "aws_elasticache_replication_group"
  why      = "The numbers of shards and replicas moved out of the block `cluster_mode`."

  rewrite {
    takes     = "cluster_mode"
    when      = !is_argument(old.cluster_mode)
    otherwise = "Move `num_node_groups` and `replicas_per_node_group` out of the block, and delete it."

    write {
      # Later releases have a string of this name. Naming it here keeps its readers valid.
      cluster_mode            = null
      num_node_groups         = old.cluster_mode.num_node_groups
      replicas_per_node_group = old.cluster_mode.replicas_per_node_group
    }
  }

  redirect "cluster_mode.*.num_node_groups" {
    to = new.num_node_groups
  }

  redirect "cluster_mode.*.replicas_per_node_group" {
    to = new.replicas_per_node_group
  }

  keeps {
    equal = [
      coalesce(old.cluster_mode.num_node_groups, old.num_node_groups) == new.num_node_groups,
      (
        coalesce(old.cluster_mode.replicas_per_node_group, old.replicas_per_node_group) ==
        new.replicas_per_node_group
      ),
    ]
  }
}

rule "replication-group-mode" {
  resource = "aws_elasticache_replication_group"
  why      = "`cluster_mode` held the numbers of shards and replicas. In late releases it is a string that says only whether there are shards."
  effect   = "changes_in_place"

  advise {
    read        = "cluster_mode"
    stays_valid = true
    remedy      = "Where the block is named as a whole, name `num_node_groups` and `replicas_per_node_group` instead. In `ignore_changes`, that keeps Terraform from undoing auto scaling."
  }
}

rule "replication-group-lookup" {
  data = "aws_elasticache_replication_group"
  why  = "A replication group's description and size have new names."

  redirect "replication_group_description" {
    to = new.description
  }

  redirect "number_cache_clusters" {
    to = new.num_cache_clusters
  }
}

rule "opensearch-version" {
  resource = "aws_opensearch_domain"
  why      = "A domain without `engine_version` got OpenSearch 1.1, and now gets the newest."
  effect   = "none"

  pin "engine_version" {
    value = "OpenSearch_1.1"
  }
}

rule "kafka-volume-size" {
  resource = "aws_msk_cluster"
  why      = "The size of a broker's volume moved into `storage_info`."

  rewrite "broker_node_group_info" {
    takes     = "ebs_volume_size"
    otherwise = "Set `storage_info.ebs_storage_info.volume_size` instead."

    write {
      storage_info {
        ebs_storage_info {
          volume_size = old.ebs_volume_size
        }
      }
    }
  }

  redirect "broker_node_group_info.*.ebs_volume_size" {
    to = new.broker_node_group_info[0].storage_info[0].ebs_storage_info[0].volume_size
  }

  keeps "broker_node_group_info" {
    equal = old.ebs_volume_size == new.storage_info.ebs_storage_info.volume_size
  }
}

rule "dms-headers-row" {
  resource = "aws_dms_endpoint"
  why      = "`ignore_headers_row` never had an effect. The setting that has one is `ignore_header_rows`."

  remove {
    arguments = "s3_settings.ignore_headers_row"
  }
}

rule "bucket-regional-domain" {
  resource = "aws_s3_bucket"
  data     = "aws_s3_bucket"
  why      = "In us-east-1, `bucket_regional_domain_name` now has the region in it, as it has everywhere else."
  effect   = "changes_in_place"

  advise {
    read        = "bucket_regional_domain_name"
    stays_valid = true
    remedy      = "For a bucket in us-east-1, expect an update of what reads it, such as a CloudFront origin. `bucket_domain_name` has the old value."
  }
}

rule "firehose-buffers" {
  resource = "aws_kinesis_firehose_delivery_stream"
  why      = "`buffer_size` and `buffer_interval` are now `buffering_size` and `buffering_interval`."

  rename "{extended_s3_configuration,extended_s3_configuration.s3_backup_configuration,redshift_configuration.s3_backup_configuration}.buffer_size" {
    to = "buffering_size"
  }

  rename "{extended_s3_configuration,extended_s3_configuration.s3_backup_configuration,redshift_configuration.s3_backup_configuration}.buffer_interval" {
    to = "buffering_interval"
  }
}

rule "firehose-s3-destination" {
  resource = "aws_kinesis_firehose_delivery_stream"
  why      = "The destination `s3` is gone. `extended_s3` delivers in the same way."
  effect   = "none"
  risk     = "A new `destination` replaces the stream, unless a refresh has put it in the state first. Check that the plan keeps the stream."

  rewrite {
    takes = ["destination", "s3_configuration"]
    when  = old.destination == "s3"

    write {
      destination = "extended_s3"

      extended_s3_configuration {
        _each              = old.s3_configuration
        _copy              = ["bucket_arn", "role_arn", "prefix", "error_output_prefix", "compression_format", "kms_key_arn"]
        buffering_size     = old.buffer_size
        buffering_interval = old.buffer_interval

        cloudwatch_logging_options {
          _each = old.cloudwatch_logging_options
          _copy = ["enabled", "log_group_name", "log_stream_name"]
        }
      }
    }
  }

  keeps {
    when = old.destination == "s3"

    equal = [
      (old.destination == "s3") == (new.destination == "extended_s3"),
      (
        [for s3 in old.s3_configuration : {
          bucket   = s3.bucket_arn
          role     = s3.role_arn
          prefix   = s3.prefix
          errors   = s3.error_output_prefix
          format   = s3.compression_format
          key      = s3.kms_key_arn
          size     = s3.buffer_size
          interval = s3.buffer_interval
          logs     = s3.cloudwatch_logging_options
        }] ==
        [for s3 in new.extended_s3_configuration : {
          bucket   = s3.bucket_arn
          role     = s3.role_arn
          prefix   = s3.prefix
          errors   = s3.error_output_prefix
          format   = s3.compression_format
          key      = s3.kms_key_arn
          size     = s3.buffering_size
          interval = s3.buffering_interval
          logs     = s3.cloudwatch_logging_options
        }]
      ),
    ]
  }
}

rule "firehose-s3-configuration" {
  resource = "aws_kinesis_firehose_delivery_stream"
  why      = "`s3_configuration` moved into the block of the stream's destination."

  fill "{elasticsearch,http_endpoint,opensearch,redshift,splunk}_configuration.s3_configuration" {
    write {
      s3_configuration {
        _when               = top.s3_configuration
        bucket_arn          = top.s3_configuration.bucket_arn
        role_arn            = top.s3_configuration.role_arn
        prefix              = top.s3_configuration.prefix
        error_output_prefix = top.s3_configuration.error_output_prefix
        compression_format  = top.s3_configuration.compression_format
        kms_key_arn         = top.s3_configuration.kms_key_arn
        buffering_size      = top.s3_configuration.buffer_size
        buffering_interval  = top.s3_configuration.buffer_interval

        cloudwatch_logging_options {
          _when           = top.s3_configuration.cloudwatch_logging_options
          enabled         = top.s3_configuration.cloudwatch_logging_options.enabled
          log_group_name  = top.s3_configuration.cloudwatch_logging_options.log_group_name
          log_stream_name = top.s3_configuration.cloudwatch_logging_options.log_stream_name
        }
      }
    }
  }

  rewrite {
    takes     = "s3_configuration"
    drops     = "s3_configuration"
    reason    = "the destination's block has it now"
    only_if   = old.elasticsearch_configuration.s3_configuration || old.http_endpoint_configuration.s3_configuration || old.opensearch_configuration.s3_configuration || old.redshift_configuration.s3_configuration || old.splunk_configuration.s3_configuration
    otherwise = "Keep it only inside the destination's block. For the destination `s3`, make it `extended_s3_configuration` and the destination `extended_s3`. Write `buffering_` for `buffer_`."

    write {}
  }

  keeps {
    when = old.destination != "s3" && length(old.s3_configuration) > 0

    equal = (
      [for s3 in old.s3_configuration : {
        bucket   = s3.bucket_arn
        role     = s3.role_arn
        prefix   = s3.prefix
        errors   = s3.error_output_prefix
        format   = s3.compression_format
        key      = s3.kms_key_arn
        size     = s3.buffer_size
        interval = s3.buffer_interval
        logs     = s3.cloudwatch_logging_options
      }] ==
      [for s3 in concat(new.elasticsearch_configuration.s3_configuration, new.http_endpoint_configuration.s3_configuration, new.opensearch_configuration.s3_configuration, new.redshift_configuration.s3_configuration, new.splunk_configuration.s3_configuration) : {
        bucket   = s3.bucket_arn
        role     = s3.role_arn
        prefix   = s3.prefix
        errors   = s3.error_output_prefix
        format   = s3.compression_format
        key      = s3.kms_key_arn
        size     = s3.buffering_size
        interval = s3.buffering_interval
        logs     = s3.cloudwatch_logging_options
      }]
    )
  }
}
