module = "terraform-aws-modules/rds/aws"
name   = "terraform-aws-rds"
since  = "2.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-rds/blob/master/CHANGELOG.md"

rule "option-group-description" {
  since  = "2.24.0"
  effect = "replaces"
  why    = "An option group has another default description, and a new description replaces the group."

  pin "option_group_description" {
    value = "Option group for ${old.identifier}"
    when = (
      !(is_literal(old.engine) && old.engine == "postgres")
      && (!is_literal(old.create_db_option_group) || old.create_db_option_group)
    )
  }
}

rule "parameter-group-description" {
  since  = "2.25.0"
  effect = "replaces"
  why    = "A parameter group has another default description, and a new description replaces the group."

  pin "parameter_group_description" {
    value = "Database parameter group for ${old.identifier}"
    when  = (!is_literal(old.create_db_parameter_group) || old.create_db_parameter_group)
  }
}

rule "parameter-group-prefix" {
  since = "2.25.0"
  why   = "`use_parameter_group_name_prefix` has another name, and one resource serves with or without a prefix."

  moved {
    from = "module.db_parameter_group.aws_db_parameter_group.this_no_prefix"
    to   = "module.db_parameter_group.aws_db_parameter_group.this"
    when = !coalesce(old.use_parameter_group_name_prefix, true)
  }

  rename "use_parameter_group_name_prefix" { to = "parameter_group_use_name_prefix" }
}

rule "own-groups" {
  since  = "2.26.0"
  effect = "disrupts"
  why    = <<-EOT
    A group's name used to select a group that exists. It now names the group that the module makes, and the
    database moves to that one.
  EOT

  advise {
    set = "parameter_group_name"
    when = (
      coalesce(old.create_db_parameter_group, true)
      && coalesce(old.parameter_group_use_name_prefix, true)
    )
    stays_valid = true
    remedy      = <<-EOT
      Set `create_db_parameter_group = false`. That destroys only the module's own group, which the database
      does not use.
    EOT
  }

  advise {
    set         = "option_group_name"
    when        = coalesce(old.create_db_option_group, true) && coalesce(old.option_group_use_name_prefix, true)
    stays_valid = true
    remedy      = <<-EOT
      Set `create_db_option_group = false`. That destroys only the module's own group, which the database does
      not use.
    EOT
  }
}

rule "own-subnet-group" {
  since  = "2.25.0"
  effect = "replaces"
  why    = "`db_subnet_group_name` no longer keeps the module from making a subnet group."

  pin "create_db_subnet_group" {
    value = shows(old.db_subnet_group_name, "") ? old.db_subnet_group_name == "" : false
    when  = written(old.db_subnet_group_name)
  }
}
