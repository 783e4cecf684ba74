//! Old code that plans, and new code that does not.

use super::*;

const NO_EDIT: &str = "differs = \"id\"";

#[test]
fn a_plan_that_only_the_new_code_fails_is_a_failed_proof() {
    let code = "variable \"length\" {\n  default = 0\n}\n\nvariable \"team\" {}\n\n\
        resource \"random_password\" \"this\" {\n  keepers = { team = var.team }\n  length  = var.length\n}\n";
    let project = project_with(code, "random_pet", NO_EDIT);
    let proof = proved(&project, "plan_fails");
    assert_eq!(proof["passed"], false);
    let error = &proof["errors"][0];
    assert_has(error["detail"].as_str().unwrap(), "length value must be at least 1");
    let line = project.read("main.tf").lines().position(|line| line.contains("= var.length")).unwrap() + 1;
    assert_eq!((&error["file"], &error["line"]), (&json!("main.tf"), &json!(line)));
}

#[test]
fn an_error_that_an_invented_value_may_have_caused_is_not_compared() {
    let code = "variable \"length\" {\n  type = number\n}\n\nlocals {\n  length = var.length - 1\n}\n\n\
        resource \"random_password\" \"this\" {\n  length = local.length\n}\n";
    let proof = proved(&project_with(code, "random_pet", NO_EDIT), "not_compared");
    assert_eq!(proof["errors"], json!([]));
    assert_has(&gaps(&proof).concat(), "random_password.this |  | the new code does not plan, perhaps for an invented");
}

#[test]
fn each_variable_file_is_planned() {
    let code = "variable \"length\" {}\n\nresource \"random_password\" \"this\" {\n  length = var.length\n}\n";
    let project = project_with(code, "random_pet", NO_EDIT);
    project.write("dev.tfvars", "length = 8\n");
    project.write("prod.tfvars", "length = 0\n");
    project.write("test.tfvars", "length = 9\n");
    let comparison = &proved(&project, "plan_fails")["comparison"];
    assert_eq!(comparison["variable_file"], "dev.tfvars");
    assert_eq!(comparison["other_variable_files"], json!(["prod.tfvars", "test.tfvars"]));
}

#[test]
#[ignore = "needs large providers; scripts/test-large runs it"]
fn a_null_that_the_rewritten_block_refuses_fails_the_proof() {
    let code = r#"
variable "owner" {
  default = null
}

resource "aws_autoscaling_group" "web" {
  availability_zones = ["us-east-1a"]
  min_size           = 0
  max_size           = 1
  tags               = [{ key = "Owner", value = var.owner, propagate_at_launch = true }]

  launch_template {
    name = "web"
  }
}
"#;
    let project = Project::new(&[("main.tf", &(requiring("hashicorp/aws", "4.67.0") + code))]);
    let proof = &project.regrade("upgrade --format json").exits(1).json()["proofs"][0];
    assert_eq!((&proof["verdict"], &proof["errors"][0]["file"]), (&json!("plan_fails"), &json!("main.tf")), "{proof}");
}

#[test]
#[ignore = "needs large providers; scripts/test-large runs it"]
fn invented_azure_ids_have_the_shape_that_the_argument_wants() {
    let code = r#"
variable "network" {}

data "azurerm_network_security_group" "web" {
  name                = "web"
  resource_group_name = "net"
}

resource "azurerm_subnet_network_security_group_association" "web" {
  subnet_id                 = var.network
  network_security_group_id = data.azurerm_network_security_group.web.id
}
"#;
    let project = Project::new(&[("main.tf", &(requiring("hashicorp/azurerm", "3.62.1") + code))]);
    let proof = &project.regrade("upgrade --format json").json()["proofs"][0];
    assert_eq!(proof["verdict"], "same_values", "{proof}");
}
