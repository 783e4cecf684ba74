module = "terraform-aws-modules/rds/aws//modules/db_instance_{automated_backups_replication,role_association}"
name   = "terraform-aws-rds"
since  = "7.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/docs/UPGRADE-7.0.md"
