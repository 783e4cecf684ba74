module = "terraform-aws-modules/rds/aws//{,modules/db_instance,modules/db_subnet_group,modules/db_parameter_group,modules/db_option_group}"
name   = "terraform-aws-rds"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/CHANGELOG.md"

rule "outputs" {
  why = "The outputs have lost the prefix `this_`."

  redirect "this_db_instance_address" { to = new.db_instance_address }
  redirect "this_db_instance_arn" { to = new.db_instance_arn }
  redirect "this_db_instance_availability_zone" { to = new.db_instance_availability_zone }
  redirect "this_db_instance_ca_cert_identifier" { to = new.db_instance_ca_cert_identifier }
  redirect "this_db_instance_domain" { to = new.db_instance_domain }
  redirect "this_db_instance_domain_iam_role_name" { to = new.db_instance_domain_iam_role_name }
  redirect "this_db_instance_endpoint" { to = new.db_instance_endpoint }
  redirect "this_db_instance_hosted_zone_id" { to = new.db_instance_hosted_zone_id }
  redirect "this_db_instance_id" { to = new.db_instance_id }
  redirect "this_db_instance_name" { to = new.db_instance_name }
  redirect "this_db_instance_port" { to = new.db_instance_port }
  redirect "this_db_instance_resource_id" { to = new.db_instance_resource_id }
  redirect "this_db_instance_status" { to = new.db_instance_status }
  redirect "this_db_instance_username" { to = new.db_instance_username }
  redirect "this_db_instance_master_password" { to = new.db_instance_master_password }
  redirect "this_db_instance_password" { to = new.db_instance_password }
  redirect "this_db_master_password" { to = new.db_master_password }
  redirect "this_db_option_group_arn" { to = new.db_option_group_arn }
  redirect "this_db_option_group_id" { to = new.db_option_group_id }
  redirect "this_db_parameter_group_arn" { to = new.db_parameter_group_arn }
  redirect "this_db_parameter_group_id" { to = new.db_parameter_group_id }
  redirect "this_db_subnet_group_arn" { to = new.db_subnet_group_arn }
  redirect "this_db_subnet_group_id" { to = new.db_subnet_group_id }
}
