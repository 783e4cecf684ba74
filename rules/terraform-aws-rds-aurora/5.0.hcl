module = "terraform-aws-modules/rds-aurora/aws"
name   = "terraform-aws-rds-aurora"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds-aurora/blob/master/CHANGELOG.md"

rule "outputs" {
  why = "The outputs have lost the prefix `this_`."

  redirect "this_rds_cluster_arn" { to = new.rds_cluster_arn }
  redirect "this_rds_cluster_database_name" { to = new.rds_cluster_database_name }
  redirect "this_rds_cluster_endpoint" { to = new.rds_cluster_endpoint }
  redirect "this_rds_cluster_engine_version" { to = new.rds_cluster_engine_version }
  redirect "this_rds_cluster_hosted_zone_id" { to = new.rds_cluster_hosted_zone_id }
  redirect "this_rds_cluster_id" { to = new.rds_cluster_id }
  redirect "this_rds_cluster_instance_dbi_resource_ids" { to = new.rds_cluster_instance_dbi_resource_ids }
  redirect "this_rds_cluster_instance_endpoints" { to = new.rds_cluster_instance_endpoints }
  redirect "this_rds_cluster_instance_ids" { to = new.rds_cluster_instance_ids }
  redirect "this_rds_cluster_master_password" { to = new.rds_cluster_master_password }
  redirect "this_rds_cluster_master_username" { to = new.rds_cluster_master_username }
  redirect "this_rds_cluster_port" { to = new.rds_cluster_port }
  redirect "this_rds_cluster_reader_endpoint" { to = new.rds_cluster_reader_endpoint }
  redirect "this_rds_cluster_resource_id" { to = new.rds_cluster_resource_id }
  redirect "this_enhanced_monitoring_iam_role_arn" { to = new.enhanced_monitoring_iam_role_arn }
  redirect "this_enhanced_monitoring_iam_role_name" { to = new.enhanced_monitoring_iam_role_name }
  redirect "this_enhanced_monitoring_iam_role_unique_id" { to = new.enhanced_monitoring_iam_role_unique_id }
  redirect "this_security_group_id" { to = new.security_group_id }
}
