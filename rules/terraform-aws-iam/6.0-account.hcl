module = "terraform-aws-modules/iam/aws//modules/iam-account"
name   = "terraform-aws-iam"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"

rule "caller-identity" {
  effect = "none"
  why    = "The module no longer looks up the caller."

  remove {
    arguments = "get_caller_identity"
    reason    = "it only switched a data source"
  }

  advise {
    read   = "caller_identity_{account_id,arn,user_id}"
    remedy = "Read it from an `aws_caller_identity` data source of your own."
  }
}
