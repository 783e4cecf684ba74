module = "terraform-aws-modules/rds/aws//modules/{db_subnet_group,db_parameter_group,db_option_group,db_instance_automated_backups_replication}"
name   = "terraform-aws-rds"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/CHANGELOG.md"
