module = "terraform-aws-modules/ecs/aws"
name   = "terraform-aws-ecs"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/CHANGELOG.md"

rule "cluster-module" {
  why     = "The cluster's resources now lie in the module `cluster`."
  differs = "var.cluster_settings"

  moved {
    from = "aws_ecs_cluster.this"
    to   = "module.cluster.aws_ecs_cluster.this"
  }

  moved {
    from = "aws_ecs_cluster_capacity_providers.this"
    to   = "module.cluster.aws_ecs_cluster_capacity_providers.this"
    when = written(old.fargate_capacity_providers) || written(old.autoscaling_capacity_providers)
  }

  moved {
    from = "aws_ecs_capacity_provider.this"
    to   = "module.cluster.aws_ecs_capacity_provider.this"
    when = written(old.autoscaling_capacity_providers)
  }
}

rule "cluster-log-group" {
  why    = "The module now creates a log group, and sends the logs of ECS Exec there."
  effect = "changes_in_place"

  pin "create_cloudwatch_log_group" {
    value = false
  }
}
