locals {
  trust = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })

  workers = {
    mailer = { send = "ses:SendEmail", queue = "sqs:ReceiveMessage" }
    idle   = {}
  }
}

resource "aws_iam_policy" "metrics" {
  name = "metrics"

  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "cloudwatch:PutMetricData", Resource = "*" }]
  })
}

resource "aws_iam_role" "app" {
  name                = "app"
  assume_role_policy  = local.trust
  managed_policy_arns = [aws_iam_policy.metrics.arn]

  inline_policy {
    name = "read-logs"

    policy = jsonencode({
      Version   = "2012-10-17"
      Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "${aws_s3_bucket.logs.arn}/*" }]
    })
  }
}

resource "aws_iam_role" "worker" {
  for_each = local.workers

  name               = "worker-${each.key}"
  assume_role_policy = local.trust

  dynamic "inline_policy" {
    for_each = each.value

    content {
      name = inline_policy.key

      policy = jsonencode({
        Version   = "2012-10-17"
        Statement = [{ Effect = "Allow", Action = inline_policy.value, Resource = "*" }]
      })
    }
  }
}
