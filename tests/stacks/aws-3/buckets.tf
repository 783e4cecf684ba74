variable "teams" {
  default = {
    audit = { versioned = true, expiry = { "tmp/" = 7, "old/" = 90 } }
    build = { versioned = false, expiry = {} }
  }
}

resource "aws_s3_bucket" "logs" {
  bucket = "stack-logs"
  acl    = "log-delivery-write"

  lifecycle_rule {
    id                                     = "archive"
    enabled                                = true
    prefix                                 = "access/"
    abort_incomplete_multipart_upload_days = 3

    transition {
      days          = 30
      storage_class = "STANDARD_IA"
    }

    # The auditors ask for a year.
    expiration {
      days = 365
    }
  }

  lifecycle_rule {
    id      = "drafts"
    enabled = false

    tags = {
      Kind  = "draft"
      Owner = "nobody"
    }

    expiration {
      date = "2031-01-01"
    }
  }

  lifecycle_rule {
    id      = "versions"
    enabled = true

    noncurrent_version_transition {
      days          = 30
      storage_class = "GLACIER"
    }

    noncurrent_version_expiration {
      days = 90
    }
  }
}

resource "aws_s3_bucket" "data" {
  bucket              = "stack-data"
  acl                 = "private"
  acceleration_status = "Enabled"

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { AWS = aws_iam_role.app.arn }
      Action    = "s3:GetObject"
      Resource  = "arn:aws:s3:::stack-data/*"
    }]
  })

  versioning {
    enabled = true
  }

  logging {
    target_bucket = aws_s3_bucket.logs.id
    target_prefix = "access/"
  }

  server_side_encryption_configuration {
    rule {
      apply_server_side_encryption_by_default {
        sse_algorithm = "AES256"
      }
    }
  }

  replication_configuration {
    role = aws_iam_role.app.arn

    rules {
      id       = "everything"
      status   = "Enabled"
      priority = 1

      filter {
        prefix = ""
      }

      destination {
        bucket = aws_s3_bucket.team["audit"].arn
      }
    }
  }
}

resource "aws_s3_bucket" "vault" {
  bucket = "stack-vault"

  object_lock_configuration {
    object_lock_enabled = "Enabled"

    rule {
      default_retention {
        mode = "GOVERNANCE"
        days = 5
      }
    }
  }
}

resource "aws_s3_bucket" "shard" {
  count = 2

  bucket = "stack-shard-${count.index}"

  dynamic "cors_rule" {
    for_each = count.index == 0 ? ["GET", "PUT"] : []

    content {
      allowed_methods = [cors_rule.value]
      allowed_origins = ["https://example.com"]
      max_age_seconds = 600
    }
  }
}

resource "aws_s3_bucket" "team" {
  for_each = var.teams

  bucket = "stack-team-${each.key}"

  versioning {
    enabled = each.value.versioned
  }

  dynamic "lifecycle_rule" {
    for_each = each.value.expiry

    content {
      id      = "expire-${lifecycle_rule.value}"
      enabled = true
      prefix  = lifecycle_rule.key

      expiration {
        days = lifecycle_rule.value
      }
    }
  }
}

resource "aws_s3_bucket" "redirect" {
  bucket = "stack-redirect"

  website {
    redirect_all_requests_to = "https://example.com"
  }
}

module "site" {
  source   = "./site"
  for_each = toset(["blog", "docs"])

  name = "stack-${each.key}"
}

output "sites" {
  value = { for name, site in module.site : name => site.endpoint }
}
