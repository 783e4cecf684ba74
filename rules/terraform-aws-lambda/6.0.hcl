module = "terraform-aws-modules/lambda/aws//{,modules/alias,modules/deploy,modules/docker-build}"
name   = "terraform-aws-lambda"
since  = "6.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/master/CHANGELOG.md"

rule "sam-metadata" {
  why     = "The metadata for the SAM CLI is now made only with `create_sam_metadata`. It exists only in the state."
  differs = ["null_resource.sam_metadata_{aws_lambda_function,aws_lambda_layer_version,docker_registry_image}"]
}
