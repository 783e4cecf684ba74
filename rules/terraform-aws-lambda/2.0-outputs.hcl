module = "terraform-aws-modules/lambda/aws//{,modules/alias}"
name   = "terraform-aws-lambda"
since  = "2.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-lambda/blob/master/CHANGELOG.md"

rule "outputs" {
  why = "The outputs have lost the prefix `this_`."

  redirect "this_lambda_alias_arn" { to = new.lambda_alias_arn }
  redirect "this_lambda_alias_description" { to = new.lambda_alias_description }
  redirect "this_lambda_alias_function_version" { to = new.lambda_alias_function_version }
  redirect "this_lambda_alias_invoke_arn" { to = new.lambda_alias_invoke_arn }
  redirect "this_lambda_alias_name" { to = new.lambda_alias_name }
  redirect "this_lambda_event_source_mapping_function_arn" { to = new.lambda_event_source_mapping_function_arn }
  redirect "this_lambda_event_source_mapping_state" { to = new.lambda_event_source_mapping_state }
  redirect "this_lambda_event_source_mapping_state_transition_reason" { to = new.lambda_event_source_mapping_state_transition_reason }
  redirect "this_lambda_event_source_mapping_uuid" { to = new.lambda_event_source_mapping_uuid }
  redirect "this_lambda_function_arn" { to = new.lambda_function_arn }
  redirect "this_lambda_function_invoke_arn" { to = new.lambda_function_invoke_arn }
  redirect "this_lambda_function_kms_key_arn" { to = new.lambda_function_kms_key_arn }
  redirect "this_lambda_function_last_modified" { to = new.lambda_function_last_modified }
  redirect "this_lambda_function_name" { to = new.lambda_function_name }
  redirect "this_lambda_function_qualified_arn" { to = new.lambda_function_qualified_arn }
  redirect "this_lambda_function_source_code_hash" { to = new.lambda_function_source_code_hash }
  redirect "this_lambda_function_source_code_size" { to = new.lambda_function_source_code_size }
  redirect "this_lambda_function_version" { to = new.lambda_function_version }
  redirect "this_lambda_layer_arn" { to = new.lambda_layer_arn }
  redirect "this_lambda_layer_created_date" { to = new.lambda_layer_created_date }
  redirect "this_lambda_layer_layer_arn" { to = new.lambda_layer_layer_arn }
  redirect "this_lambda_layer_source_code_size" { to = new.lambda_layer_source_code_size }
  redirect "this_lambda_layer_version" { to = new.lambda_layer_version }
}
