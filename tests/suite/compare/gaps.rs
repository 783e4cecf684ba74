//! What the upgrade touched and `compare` cannot see is named, and keeps a root from being ready.

use super::*;

#[test]
fn a_resource_that_is_not_planned_is_a_gap() {
    let off = RELEASE.replace("\"web\" {", "\"off\" {\n  count = 0");
    for code in [off.clone(), off + RELEASE] {
        let project = Project::new(&[("main.tf", &(helm("2.17.0") + &code))]).with_chart();
        let proof = &project.regrade("upgrade --format json").exits(1).json()["proofs"][0];
        assert_eq!((&proof["verdict"], &proof["level"]), (&json!("not_compared"), &json!("validate")));
        assert_eq!(gaps(proof), ["helm_release.off |  | it was rewritten, and not planned on both sides"]);
        assert_eq!(proof["comparison"]["not_compared"], json!(["helm_release.off"]));
    }
}

const READS_AN_ID: &str = r#"
resource "random_id" "this" {
  byte_length = 4
}

locals {
  suffix = random_id.this.hex
}

resource "random_pet" "this" {
  prefix = local.suffix
}
"#;

#[test]
fn an_unknown_value_is_the_same_only_while_all_that_leads_to_it_is() {
    proved(&project_with(READS_AN_ID, "random_pet", "differs = \"id\""), "same_values");
    let redirected = project_with(READS_AN_ID, "random_id", "redirect \"hex\" {\nto = new.dec\n}");
    assert_eq!(
        gaps(&proved(&redirected, "not_compared")),
        ["random_pet.this | prefix | its expression changed, and its value is not known until apply"]
    );
}

#[test]
fn an_unknown_value_that_is_dropped_is_a_difference() {
    let proof = proved(&project_with(READS_AN_ID, "random_pet", "remove { arguments = \"prefix\" }"), "values_differ");
    assert_eq!(differences(&proof), ["random_pet.this prefix (known after apply) null"]);
}

#[test]
fn an_unknown_value_from_another_element_is_a_difference() {
    let code = "resource \"random_shuffle\" \"this\" {\n  input = [\"a\", \"b\"]\n}\n\noutput \"first\" {\n  value = random_shuffle.this.id\n}\n";
    let proof =
        proved(&project_with(code, "random_shuffle", "redirect \"id\" {\nto = new.result[1]\n}"), "values_differ");
    assert_eq!(differences(&proof), ["output.first  (known after apply) (known after apply), from the index 1"]);
}

#[test]
fn a_rewrite_that_the_variables_leave_empty_is_a_gap_until_a_file_gives_them() {
    let code =
        "variable \"digits\" {\n  default = null\n}\n\nresource \"random_pet\" \"this\" {\n  prefix = var.digits\n}\n";
    let rule = "rewrite {\ntakes = \"prefix\"\nwhen = true\nwrite {\nprefix = upper(old.prefix)\n}\n}";
    let project = project_with(code, "random_pet", rule);
    assert_has(&gaps(&proved(&project, "not_compared")).concat(), "the defaults of the variables leave it empty");
    project.write("terraform.tfvars", "digits = \"42\"\n");
    proved(&project, "same_values");
}

#[test]
fn differs_does_not_vouch_for_a_value_that_the_rule_wrote() {
    let code = "resource \"random_pet\" \"this\" {\n  prefix = \"web\"\n}\n";
    let rule =
        "differs = \"prefix\"\nrewrite {\ntakes = \"prefix\"\nwhen = true\nwrite {\nprefix = upper(old.prefix)\n}\n}";
    let proof = proved(&project_with(code, "random_pet", rule), "not_compared");
    assert_has(&gaps(&proof).concat(), "random_pet.this | prefix | it was rewritten");
}

#[test]
fn an_import_is_left_to_a_real_plan() {
    let code = "provider \"random\" {}\n\nresource \"random_password\" \"a\" {\n  length = 8\n}\n";
    let proof =
        proved(&project_with(code, "random_password", "become \"random_string\" {\nimport = \"x\"\n}"), "not_compared");
    assert_has(&gaps(&proof).concat(), "random_string.a |  | only a plan on the real state shows what its import does");
}
