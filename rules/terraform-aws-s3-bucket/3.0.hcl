module = "terraform-aws-modules/s3-bucket/aws"
name   = "terraform-aws-s3-bucket"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-s3-bucket/blob/master/docs/UPGRADE-3.0.md"

rule "separate-resources" {
  why = <<-EOT
    Each of a bucket's settings is now a resource of its own. What is not imported is created, which writes the
    same setting again.
  EOT

  # The bucket now only reads these back.
  differs = [
    "aws_s3_bucket.this.{acceleration_status,acl,cors_rule,grant,lifecycle_rule,logging,request_payer,versioning}",
    "aws_s3_bucket.this.{object_lock,replication,server_side_encryption}_configuration",
    "aws_s3_bucket.this.website",
  ]

  import {
    to = "aws_s3_bucket_accelerate_configuration.this[0]"
    id = written(old.bucket) && !shows(old.bucket, null) ? old.bucket : self.s3_bucket_id
    when = (
      !written(old.count)
      && !written(old.for_each)
      && coalesce(old.create_bucket, true)
      && old.acceleration_status != null
    )
  }

  import {
    to = "aws_s3_bucket_acl.this[0]"
    id = "${written(old.bucket) && !shows(old.bucket, null) ? old.bucket : self.s3_bucket_id},${old.acl}"
    when = (
      !written(old.count)
      && !written(old.for_each)
      && coalesce(old.create_bucket, true)
      && old.acl != null
      && old.acl != "null"
    )
  }

  import {
    to = "aws_s3_bucket_acl.this[0]"
    id = written(old.bucket) && !shows(old.bucket, null) ? old.bucket : self.s3_bucket_id
    when = (
      !written(old.count)
      && !written(old.for_each)
      && coalesce(old.create_bucket, true)
      && !written(old.acl)
      && length(old.grant) > 0
    )
  }

  import {
    to = "aws_s3_bucket_cors_configuration.this[0]"
    id = written(old.bucket) && !shows(old.bucket, null) ? old.bucket : self.s3_bucket_id
    when = (
      !written(old.count)
      && !written(old.for_each)
      && coalesce(old.create_bucket, true)
      && length(old.cors_rule) > 0
    )
  }

  import {
    to = "aws_s3_bucket_lifecycle_configuration.this[0]"
    id = written(old.bucket) && !shows(old.bucket, null) ? old.bucket : self.s3_bucket_id
    when = (
      !written(old.count)
      && !written(old.for_each)
      && coalesce(old.create_bucket, true)
      && length(old.lifecycle_rule) > 0
    )
  }

  import {
    to = "aws_s3_bucket_logging.this[0]"
    id = written(old.bucket) && !shows(old.bucket, null) ? old.bucket : self.s3_bucket_id
    when = (
      !written(old.count)
      && !written(old.for_each)
      && coalesce(old.create_bucket, true)
      && length(old.logging) > 0
    )
  }

  import {
    to = "aws_s3_bucket_object_lock_configuration.this[0]"
    id = written(old.bucket) && !shows(old.bucket, null) ? old.bucket : self.s3_bucket_id
    when = (
      !written(old.count)
      && !written(old.for_each)
      && coalesce(old.create_bucket, true)
      && old.object_lock_configuration.rule != null
    )
  }

  import {
    to = "aws_s3_bucket_replication_configuration.this[0]"
    id = written(old.bucket) && !shows(old.bucket, null) ? old.bucket : self.s3_bucket_id
    when = (
      !written(old.count)
      && !written(old.for_each)
      && coalesce(old.create_bucket, true)
      && length(old.replication_configuration) > 0
    )
  }

  import {
    to = "aws_s3_bucket_request_payment_configuration.this[0]"
    id = written(old.bucket) && !shows(old.bucket, null) ? old.bucket : self.s3_bucket_id
    when = (
      !written(old.count)
      && !written(old.for_each)
      && coalesce(old.create_bucket, true)
      && old.request_payer != null
    )
  }

  import {
    to = "aws_s3_bucket_server_side_encryption_configuration.this[0]"
    id = written(old.bucket) && !shows(old.bucket, null) ? old.bucket : self.s3_bucket_id
    when = (
      !written(old.count)
      && !written(old.for_each)
      && coalesce(old.create_bucket, true)
      && length(old.server_side_encryption_configuration) > 0
    )
  }

  import {
    to = "aws_s3_bucket_versioning.this[0]"
    id = written(old.bucket) && !shows(old.bucket, null) ? old.bucket : self.s3_bucket_id
    when = (
      !written(old.count)
      && !written(old.for_each)
      && coalesce(old.create_bucket, true)
      && length(old.versioning) > 0
    )
  }

  import {
    to = "aws_s3_bucket_website_configuration.this[0]"
    id = written(old.bucket) && !shows(old.bucket, null) ? old.bucket : self.s3_bucket_id
    when = (
      !written(old.count)
      && !written(old.for_each)
      && coalesce(old.create_bucket, true)
      && length(old.website) > 0
    )
  }
}

rule "private-acl" {
  why     = "`acl` no longer defaults to `private`. A bucket keeps the ACL that it has, and a new one is private."
  differs = "var.acl"
}

rule "lifecycle-filter" {
  effect = "loses_data"
  why    = <<-EOT
    A lifecycle rule's `prefix` and `tags` now belong in its `filter`. The module ignores them elsewhere, so the
    rule would expire or move every object.
  EOT
  inside = "lifecycle_rule.*"

  otherwise = "Where the rules come from, move each `prefix` and `tags` into a `filter`, and give each rule an `id`."

  rewrite {
    takes = ["prefix", "tags"]

    write {
      filter {
        prefix = old.prefix
        tags   = old.tags
      }
    }
  }

  advise {
    unset  = "id"
    remedy = "A rule now needs an `id`. Give it the one that it has in the state."
  }
}

rule "grant-permission" {
  why    = "A grant now has one `permission`."
  inside = "grant.*"

  rewrite {
    takes     = "permissions"
    otherwise = "Write one grant for each permission."

    write {
      permission = one(old.permissions)
    }
  }
}

rule "logging-prefix" {
  effect = "none"
  why    = "Access logging now needs a `target_prefix`."
  inside = "logging"

  pin "target_prefix" {
    value = ""
    when  = written(old.target_bucket)
  }
}

rule "website" {
  effect = "changes_in_place"
  why    = "A website's redirect is now an object, and its routing rules are a list in place of JSON."
  inside = "website"

  rewrite {
    takes     = "redirect_all_requests_to"
    when      = !is_map(old.redirect_all_requests_to)
    only_if   = is_literal(old.redirect_all_requests_to)
    otherwise = "Give it a `host_name`, and a `protocol` if the address has one."

    write {
      redirect_all_requests_to {
        host_name = replace(replace(old.redirect_all_requests_to, "https://", ""), "http://", "")
        protocol  = length(split("://", old.redirect_all_requests_to)) > 1 ? split("://", old.redirect_all_requests_to)[0] : null
      }
    }
  }

  advise {
    set         = "routing_rules"
    stays_valid = true
    outcome     = "manual"
    remedy      = "Write a list of objects with `condition` and `redirect`, whose keys are in snake case."
  }
}

rule "replication-filter" {
  effect = "loses_data"
  why    = "Every replication rule now has a filter, and must say whether it replicates delete markers."
  inside = "replication_configuration.rules.*"

  pin "delete_marker_replication" {
    value = false
    when  = written(old.filter) && !written(old.delete_marker_replication_status)
  }

  advise {
    unset       = "filter"
    stays_valid = true
    remedy      = <<-EOT
      Move any `prefix` into a `filter`, and give the rule a `priority`. Set `delete_marker_replication =
      true`, which is what a rule without a filter did.
    EOT
  }
}

rule "object-lock" {
  since  = "3.1.0"
  effect = "replaces"
  why    = "Object lock is now switched on by `object_lock_enabled`. Without it, the bucket would be replaced."

  pin "object_lock_enabled" {
    value = old.object_lock_configuration.object_lock_enabled == "Enabled"
    when  = written(old.object_lock_configuration)
  }

  differs = "var.object_lock_configuration.object_lock_enabled"
}

rule "public-access" {
  since  = "3.9.0"
  effect = "changes_access"
  why    = "Public access is now blocked by default."

  pin "block_public_acls" {
    value = false
    when  = !is_literal(old.attach_public_policy) || old.attach_public_policy
  }

  pin "block_public_policy" {
    value = false
    when  = !is_literal(old.attach_public_policy) || old.attach_public_policy
  }

  pin "ignore_public_acls" {
    value = false
    when  = !is_literal(old.attach_public_policy) || old.attach_public_policy
  }

  pin "restrict_public_buckets" {
    value = false
    when  = !is_literal(old.attach_public_policy) || old.attach_public_policy
  }
}

rule "object-ownership" {
  since  = "3.9.0"
  effect = "changes_access"
  why    = "`object_ownership` now defaults to `BucketOwnerEnforced`, which switches ACLs off."

  pin "object_ownership" {
    value = "ObjectWriter"
    when = (
      written(old.control_object_ownership)
      && (!is_literal(old.control_object_ownership) || old.control_object_ownership)
    )
  }
}
