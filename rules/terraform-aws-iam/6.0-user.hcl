module = "terraform-aws-modules/iam/aws//modules/iam-user"
name   = "terraform-aws-iam"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/docs/UPGRADE-6.0.md"

rule "user-names" {
  why = "The inputs and outputs lost their `iam_` and `user_`."

  rename "create_user" { to = "create" }
  rename "create_iam_user_login_profile" { to = "create_login_profile" }
  rename "create_iam_access_key" { to = "create_access_key" }
  rename "iam_access_key_status" { to = "access_key_status" }
  rename "upload_iam_user_ssh_key" { to = "create_ssh_key" }

  redirect "iam_user_name" { to = new.name }
  redirect "iam_user_arn" { to = new.arn }
  redirect "iam_user_unique_id" { to = new.unique_id }
  redirect "iam_user_login_profile_password" { to = new.login_profile_password }
  redirect "iam_user_login_profile_key_fingerprint" { to = new.login_profile_key_fingerprint }
  redirect "iam_user_login_profile_encrypted_password" { to = new.login_profile_encrypted_password }
  redirect "iam_access_key_id" { to = new.access_key_id }
  redirect "iam_access_key_secret" { to = new.access_key_secret }
  redirect "iam_access_key_encrypted_secret" { to = new.access_key_encrypted_secret }
  redirect "iam_access_key_ses_smtp_password_v4" { to = new.access_key_ses_smtp_password_v4 }
  redirect "iam_access_key_encrypted_ses_smtp_password_v4" { to = new.access_key_encrypted_ses_smtp_password_v4 }
  redirect "iam_access_key_status" { to = new.access_key_status }
  redirect "iam_access_key_key_fingerprint" { to = new.access_key_fingerprint }
  redirect "iam_user_ssh_key_ssh_public_key_id" { to = new.ssh_key_public_key_id }
  redirect "iam_user_ssh_key_fingerprint" { to = new.ssh_key_fingerprint }

  # The provider's defaults are the same as the module's old ones.
  differs = ["var.{path,pgp_key,password_length,permissions_boundary}"]
}

rule "password-reset" {
  why    = "The module no longer ignores `password_reset_required`, which older providers read as false once the user had chosen a password."
  effect = "replaces"

  advise {
    unset       = "password_reset_required"
    when        = coalesce(old.create_login_profile, old.create_iam_user_login_profile, true)
    stays_valid = true
    remedy      = "If the plan replaces the login profile, set it to false. Otherwise the user gets a new password."
  }
}

rule "user-policies" {
  why = "The list `policy_arns` is now the map `policies`."

  moved {
    over      = old.policy_arns
    from      = "aws_iam_user_policy_attachment.this[\"${key}\"]"
    to        = "aws_iam_user_policy_attachment.additional[\"${is_literal(item) ? basename(item) : key}\"]"
    otherwise = "Move each attachment from `aws_iam_user_policy_attachment.this` to `aws_iam_user_policy_attachment.additional`, with its key in `policies`. Otherwise the policy may end up detached, until the next apply."
  }

  regroup "policy_arns" {
    to  = "policies"
    key = is_literal(item) ? basename(item) : key
  }

  differs = ["aws_iam_user_policy_attachment.this"]
}
