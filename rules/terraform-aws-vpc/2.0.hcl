module = "terraform-aws-modules/vpc/aws"
name   = "terraform-aws-vpc"
since  = "2.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-vpc/blob/master/CHANGELOG.md"

rule "database-route-tables" {
  since  = "2.72.0"
  effect = "changes_access"
  why    = "With several NAT gateways, each database subnet now has a route table of its own."

  advise {
    set = "create_database_subnet_route_table"
    when = (
      old.create_database_subnet_route_table
      && !coalesce(old.single_nat_gateway, false)
      && !coalesce(old.create_database_internet_gateway_route, false)
    )
    stays_valid = true
    remedy      = "If you add routes to the database route table, add them to each of `database_route_table_ids`."
  }
}
