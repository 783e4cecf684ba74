//! Real plans of the aws provider, on a stack that was applied to moto.

use crate::support::moto::Moto;
use crate::support::*;

const STACK: &str = r#"
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_eip" "nat" {
  vpc = true
}

resource "aws_s3_bucket" "logs" {
  bucket = "acme-logs"
}

resource "aws_sns_topic" "alerts" {
  name = "alerts"
}
"#;

#[tokio::test]
#[ignore = "needs the aws provider and moto; scripts/test-large runs it"]
async fn a_stack_that_was_just_applied_has_no_changes() {
    let moto = Moto::start().await;
    let project = Project::new(&[("main.tf", &(requiring("hashicorp/aws", "3.74.1") + &moto.provider(3) + STACK))]);
    moto.apply(&project);
    let plan = moto.plan(&project).json();
    let actions = plan["resource_changes"].as_array().unwrap().iter().map(|change| &change["change"]["actions"][0]);
    assert_eq!(actions.collect::<Vec<_>>(), ["no-op"; 4]);
}
