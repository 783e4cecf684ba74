module = "terraform-aws-modules/iam/aws//modules/iam-{account,assumable-role,assumable-role-with-oidc,assumable-role-with-saml,assumable-roles,assumable-roles-with-saml,group-with-assumable-roles-policy,group-with-policies,policy,user}"
name   = "terraform-aws-iam"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-iam/blob/master/CHANGELOG.md"
