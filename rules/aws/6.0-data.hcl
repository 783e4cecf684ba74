# Checked with builds of 5.100.0 and 6.46.0.
provider = "hashicorp/aws"
since    = "6.0.0"

rule "bucket-region-6" {
  resource = "aws_s3_bucket"
  data     = "aws_s3_bucket"
  why      = "`region` now says where the provider sends its requests. Where the bucket is, is `bucket_region`."
  effect   = "changes_in_place"

  redirect "region" {
    to          = new.bucket_region
    stays_valid = true
  }
}

rule "replication-group-token" {
  resource = "aws_elasticache_replication_group"
  why      = "A new `auth_token` was rotated in by default. The strategy must now be named."
  effect   = "changes_in_place"
  differs  = "auth_token_update_strategy"

  pin "auth_token_update_strategy" {
    value = "ROTATE"
    when  = old.auth_token != null
  }
}

rule "redshift-defaults" {
  resource = "aws_redshift_cluster"
  why      = <<-TEXT
    A cluster was public by default, and now is not, which would cut clients off. The new default is safer, so
    consider it in a change of its own.
  TEXT
  effect   = "changes_access"

  pin "publicly_accessible" {
    value = true
  }
}

rule "redshift-encryption" {
  resource = "aws_redshift_cluster"
  why      = "A cluster is now encrypted by default, which would move the data to an encrypted cluster."
  effect   = "disrupts"
  risk     = "If the state says `encrypted = true`, as it may for a cluster that AWS encrypted by default, write that: false would decrypt it. The new default is safer, so consider it in a change of its own."

  pin "encrypted" {
    value = false
  }
}

rule "redshift-outputs" {
  resource = "aws_redshift_cluster"
  why      = "A cluster's key, revision and endpoint are now only outputs, and `encrypted` is a string."
  differs  = ["cluster_public_key", "cluster_revision_number", "endpoint"]

  remove {
    arguments      = ["cluster_public_key", "cluster_revision_number", "endpoint"]
    stays_readable = true
  }

  change_type {
    paths = "encrypted"
    to    = "string"
  }
}

rule "redshift-logging" {
  resource = "aws_redshift_cluster"
  why      = "A cluster's audit logging is now a resource of its own."

  extract {
    takes     = "logging"
    otherwise = "Where logging is enabled, move its settings to an `aws_redshift_logging`, and import that by the cluster's identifier."

    resource "aws_redshift_logging" {
      _when   = old.logging.enable
      _import = self.cluster_identifier

      cluster_identifier   = self.cluster_identifier
      log_destination_type = old.logging.log_destination_type
      log_exports          = old.logging.log_exports
      bucket_name          = old.logging.bucket_name
      s3_key_prefix        = old.logging.s3_key_prefix
    }
  }

  keeps {
    equal = (old.logging.enable == true) == (length(new.aws_redshift_logging) > 0)
  }

  keeps {
    when = old.logging.enable == true

    equal = [
      old.logging.log_destination_type == new.aws_redshift_logging.log_destination_type,
      toset(old.logging.log_exports) == toset(new.aws_redshift_logging.log_exports),
      old.logging.bucket_name == new.aws_redshift_logging.bucket_name,
      old.logging.s3_key_prefix == new.aws_redshift_logging.s3_key_prefix,
    ]
  }
}

rule "redshift-snapshot-copy" {
  resource = "aws_redshift_cluster"
  why      = "Copying a cluster's snapshots to another region is now a resource of its own."

  extract {
    takes     = "snapshot_copy"
    otherwise = "Move its settings to an `aws_redshift_snapshot_copy`, and import that by the cluster's identifier."

    resource "aws_redshift_snapshot_copy" {
      _when   = old.snapshot_copy
      _import = self.cluster_identifier

      cluster_identifier       = self.cluster_identifier
      destination_region       = old.snapshot_copy.destination_region
      retention_period         = coalesce(old.snapshot_copy.retention_period, 7)
      snapshot_copy_grant_name = old.snapshot_copy.grant_name
    }
  }

  keeps {
    equal = [
      old.snapshot_copy.destination_region == new.aws_redshift_snapshot_copy.destination_region,
      old.snapshot_copy.retention_period == new.aws_redshift_snapshot_copy.retention_period,
      old.snapshot_copy.grant_name == new.aws_redshift_snapshot_copy.snapshot_copy_grant_name,
    ]
  }
}

rule "redshift-service-account" {
  data   = "aws_redshift_service_account"
  why    = "Redshift now writes its logs as a service principal, not from an account for each region."
  effect = "none"
  risk   = "The plan updates the policy in place. In a region that is not enabled by default, the principal is `redshift.REGION.amazonaws.com`."

  replace_principal {
    old_type  = "AWS"
    new_type  = "Service"
    name      = "redshift.amazonaws.com"
    otherwise = "In the bucket's policy, name the `Service` principal `redshift.amazonaws.com`, and delete the look-up."
  }
}

rule "opensearch-dashboard" {
  resource = "aws_opensearch_domain"
  data     = "aws_opensearch_domain"
  why      = "`kibana_endpoint` is gone. OpenSearch has Dashboards, at `dashboard_endpoint`."
  effect   = "none"
  risk     = "The address now ends in `/_dashboards` instead of `/_plugin/kibana/`. A domain that runs Elasticsearch still needs the old path, after `endpoint`."

  redirect "kibana_endpoint" {
    to = new.dashboard_endpoint
  }
}

rule "dms-s3-endpoint" {
  resource = "aws_dms_endpoint"
  why      = "An endpoint for S3 is now a type of its own, with other defaults."

  gone {
    paths  = "s3_settings"
    remedy = "Make it an `aws_dms_s3_endpoint` with these settings at the top. Add a `removed` block with `destroy = false`, import it by `endpoint_id`, and set what the plan would change."
  }
}
