# The rules of `6.0-service-call.hcl`, for the entries of `services`. The top module's own inputs of these names are
# the cluster's.
module = "terraform-aws-modules/ecs/aws"
name   = "terraform-aws-ecs"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/docs/UPGRADE-6.0.md"

steps = <<-EOT
  The apply deploys each ECS service once, with a new revision of its task definition. The module no longer
  follows revisions that were registered elsewhere. If a pipeline deploys your images, first make the code name
  the image that runs.
EOT

rule "services-tasks-policy" {
  effect  = "changes_access"
  why     = <<-EOT
    The tasks' inline policy is now a managed one. Running tasks would lack their permissions between the two.
  EOT
  inside  = "services.*"
  differs = "module.service.aws_iam_role_policy.tasks"
  risk    = "The inline policy stays on the role, and grants what it did until you delete it."
  steps   = "After the apply, delete the inline policy of each tasks role with `aws iam delete-role-policy`."

  removed {
    from = "module.service.aws_iam_role_policy.tasks"
    when = (
      !(is_literal(old.create_tasks_iam_role) && !old.create_tasks_iam_role) &&
      (written(old.tasks_iam_role_statements) || old.enable_execute_command)
    )
    otherwise = <<-EOT
      The inline policy `aws_iam_role_policy.tasks` would be destroyed before the new one is attached. Take it out of
      the state, apply, and then delete it.
    EOT
  }
}

rule "services-secret-access" {
  why    = "The execution role no longer reads every parameter and secret by default."
  inside = "services.*"
  effect = "changes_access"

  pin "task_exec_ssm_param_arns" {
    value = ["arn:aws:ssm:*:*:parameter/*"]
    when = (
      !(is_literal(old.create_task_exec_iam_role) && !old.create_task_exec_iam_role) &&
      !(is_literal(old.create_task_exec_policy) && !old.create_task_exec_policy)
    )
  }

  pin "task_exec_secret_arns" {
    value = ["arn:aws:secretsmanager:*:*:secret:*"]
    when = (
      !(is_literal(old.create_task_exec_iam_role) && !old.create_task_exec_iam_role) &&
      !(is_literal(old.create_task_exec_policy) && !old.create_task_exec_policy)
    )
  }
}

rule "services-execution-statements" {
  why    = "`task_exec_iam_statements` of a service must now be a list."
  inside = "services.*"

  remove {
    arguments  = "task_exec_iam_statements"
    only_empty = true
  }

  rewrite {
    takes = "task_exec_iam_statements"

    write {
      task_exec_iam_statements = (
        is_list(old.task_exec_iam_statements) ? old.task_exec_iam_statements :
        is_map(old.task_exec_iam_statements) ? values(old.task_exec_iam_statements) :
        [for statement in old.task_exec_iam_statements : statement]
      )
    }
  }
}
