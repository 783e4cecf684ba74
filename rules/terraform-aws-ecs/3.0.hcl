module = "terraform-aws-modules/ecs/aws"
name   = "terraform-aws-ecs"
since  = "3.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-ecs/blob/master/CHANGELOG.md"

rule "output-prefix" {
  why = "The outputs lost their `this_`."

  redirect "this_ecs_cluster_arn" {
    to = new.ecs_cluster_arn
  }

  redirect "this_ecs_cluster_id" {
    to = new.ecs_cluster_id
  }

  redirect "this_ecs_cluster_name" {
    to = new.ecs_cluster_name
  }
}
