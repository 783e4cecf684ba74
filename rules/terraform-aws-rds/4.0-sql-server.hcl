module = "terraform-aws-modules/rds/aws//modules/db_instance"
name   = "terraform-aws-rds"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/docs/UPGRADE-4.0.md"

rule "instance-sql-server" {
  why     = "One resource now serves SQL Server and the other engines."
  differs = "aws_db_instance.this_mssql"

  moved {
    from      = "aws_db_instance.this_mssql"
    to        = "aws_db_instance.this"
    when      = contains(["sqlserver-ee", "sqlserver-ex", "sqlserver-se", "sqlserver-web"], old.engine)
    otherwise = <<-EOT
      For SQL Server, move `aws_db_instance.this_mssql` to `this` in each instance of the call. Otherwise the
      database is destroyed.
    EOT
  }
}
