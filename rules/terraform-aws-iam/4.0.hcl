module = "terraform-aws-modules/iam/aws//modules/iam-{account,assumable-role,assumable-role-with-oidc,assumable-role-with-saml,assumable-roles,assumable-roles-with-saml,group-with-assumable-roles-policy,group-with-policies,policy,user}"
name   = "terraform-aws-iam"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/CHANGELOG.md"

rule "this-outputs" {
  why = "The outputs lost their `this_`."

  redirect "this_caller_identity_account_id" { to = new.caller_identity_account_id }
  redirect "this_caller_identity_arn" { to = new.caller_identity_arn }
  redirect "this_caller_identity_user_id" { to = new.caller_identity_user_id }
  redirect "this_iam_account_password_policy_expire_passwords" { to = new.iam_account_password_policy_expire_passwords }
  redirect "this_iam_role_arn" { to = new.iam_role_arn }
  redirect "this_iam_role_name" { to = new.iam_role_name }
  redirect "this_iam_role_path" { to = new.iam_role_path }
  redirect "this_iam_role_unique_id" { to = new.iam_role_unique_id }
  redirect "this_iam_instance_profile_arn" { to = new.iam_instance_profile_arn }
  redirect "this_iam_instance_profile_name" { to = new.iam_instance_profile_name }
  redirect "this_iam_instance_profile_path" { to = new.iam_instance_profile_path }
  redirect "this_group_users" { to = new.group_users }
  redirect "this_assumable_roles" { to = new.assumable_roles }
  redirect "this_policy_arn" { to = new.policy_arn }
  redirect "this_group_name" { to = new.group_name }
  redirect "this_iam_user_name" { to = new.iam_user_name }
  redirect "this_iam_user_arn" { to = new.iam_user_arn }
  redirect "this_iam_user_unique_id" { to = new.iam_user_unique_id }
  redirect "this_iam_user_login_profile_key_fingerprint" { to = new.iam_user_login_profile_key_fingerprint }
  redirect "this_iam_user_login_profile_encrypted_password" { to = new.iam_user_login_profile_encrypted_password }
  redirect "this_iam_access_key_id" { to = new.iam_access_key_id }
  redirect "this_iam_access_key_secret" { to = new.iam_access_key_secret }
  redirect "this_iam_access_key_key_fingerprint" { to = new.iam_access_key_key_fingerprint }
  redirect "this_iam_access_key_encrypted_secret" { to = new.iam_access_key_encrypted_secret }
  redirect "this_iam_access_key_ses_smtp_password_v4" { to = new.iam_access_key_ses_smtp_password_v4 }
  redirect "this_iam_access_key_status" { to = new.iam_access_key_status }
  redirect "this_iam_user_ssh_key_ssh_public_key_id" { to = new.iam_user_ssh_key_ssh_public_key_id }
  redirect "this_iam_user_ssh_key_fingerprint" { to = new.iam_user_ssh_key_fingerprint }
}
