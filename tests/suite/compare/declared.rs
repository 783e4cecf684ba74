//! What a template writes is compared, by what its rule says must stay equal.

use super::*;

const PASSWORD: &str =
    "resource \"random_password\" \"this\" {\n  length = 12\n  number = true\n\n  keepers = { stage = \"live\" }\n}\n";

#[test]
fn a_template_that_turns_a_value_round_is_caught_with_or_without_keeps() {
    let rewrite = |value: &str| format!("rewrite {{\ntakes = \"number\"\nwrite {{\nnumeric = {value}\n}}\n}}\n");
    let keeps = "keeps {\nequal = old.number == new.numeric\n}";
    for declared in ["", keeps] {
        let project = project_with(PASSWORD, "random_password", &(rewrite("!old.number") + declared));
        assert_eq!(differences(&proved(&project, "values_differ")), ["random_password.this number true false"]);
    }
    proved(&project_with(PASSWORD, "random_password", &(rewrite("old.number") + keeps)), "same_values");
}

#[test]
fn an_extracted_resource_is_compared_with_what_its_owner_had() {
    let code = PASSWORD.replace("  length", "  count  = 2\n  length").replace("\"live\"", "\"live-${count.index}\"");
    let extract = |value: &str| {
        format!("extract {{\ntakes = \"keepers\"\nresource \"terraform_data\" {{\ninput = {value}\n}}\n}}\n")
    };
    let keeps = "keeps {\nequal = old.keepers == new.terraform_data.input\n}";
    let project = |operation: String| project_with(&code, "random_password", &operation);

    assert_eq!(proved(&project(extract("old.keepers") + keeps), "same_values")["comparison"]["compared"], 2);
    let wrong = proved(&project(extract("merge(old.keepers, { stage = \"live-0\" })") + keeps), "values_differ");
    assert_eq!(differences(&wrong), [r#"random_password.this[1] keepers {"stage":"live-1"} {"stage":"live-0"}"#]);
    let undeclared = gaps(&proved(&project(extract("old.keepers")), "not_compared"));
    assert_has(
        &undeclared.concat(),
        "random_password.this | keepers | the rule that rewrote it does not say what must",
    );
}

#[test]
fn a_respelled_value_may_differ_in_its_spelling_and_in_nothing_else() {
    let code = "resource \"random_pet\" \"this\" {\n  prefix = \"WEB\"\n}\n";
    let respell = "respell {\npaths = \"prefix\"\nvalues = [\"Web\"]\n}\n";
    proved(&project_with(code, "random_pet", respell), "same_values");
    let more = "rewrite {\ntakes = \"prefix\"\nwhen = true\nwrite {\nprefix = \"${old.prefix}s\"\n}\n}";
    let proof = proved(&project_with(code, "random_pet", &format!("{respell}{more}")), "values_differ");
    assert_has(&differences(&proof).concat(), "\"Webs\"");
}

#[test]
fn an_id_may_gain_its_prefix_and_nothing_else() {
    let code = "resource \"random_pet\" \"first\" {}\nresource \"random_pet\" \"known\" {\n  prefix = \"a\"\n}\n\
        resource \"random_pet\" \"later\" {\n  prefix = random_pet.first.id\n}\n";
    let prefix = "prefix_id \"prefix\" {\nprefix = \"/pets/\"\n}\n";
    proved(&project_with(code, "random_pet", prefix), "same_values");
    let more = "rewrite {\ntakes = \"prefix\"\nwhen = true\nwrite {\nprefix = \"${old.prefix}s\"\n}\n}";
    let proof = proved(&project_with(code, "random_pet", &format!("{prefix}{more}")), "values_differ");
    assert_eq!(differences(&proof), [r#"random_pet.known prefix "a" "/pets/as""#]);
    assert_has(&gaps(&proof).concat(), "random_pet.later | prefix | its expression changed");
}

#[test]
fn two_spellings_of_a_number_are_two_strings() {
    let code = "resource \"random_pet\" \"this\" {\n  prefix = \"1.10\"\n}\n";
    let rule = "rewrite {\ntakes = \"prefix\"\nwhen = true\nwrite {\nprefix = replace(old.prefix, \"0\", \"\")\n}\n}";
    let proof = proved(&project_with(code, "random_pet", rule), "values_differ");
    assert_eq!(differences(&proof), [r#"random_pet.this prefix "1.10" "1.1""#]);
}

#[test]
fn two_instances_of_a_data_source_and_two_variables_get_values_of_their_own() {
    let swap = "rewrite {\ntakes = [\"prefix\", \"separator\"]\nwhen = true\n\
        write {\nprefix = old.separator\nseparator = old.prefix\n}\n}";
    let data =
        |instances: &str| format!("data \"terraform_remote_state\" \"x\" {{\n{instances}\nbackend = \"http\"\n}}\n");
    let output = |key: &str| format!("data.terraform_remote_state.x[{key}].outputs.name");
    for (declarations, one, other) in [
        (data("count = 2"), output("0"), output("1")),
        (data("for_each = toset([\"a\", \"b\"])"), output("\"a\""), output("\"b\"")),
        ("variable \"a\" {}\nvariable \"b\" {}\n".to_owned(), "var.a".to_owned(), "var.b".to_owned()),
    ] {
        let code =
            format!("{declarations}resource \"random_pet\" \"this\" {{\nprefix = {one}\nseparator = {other}\n}}\n");
        assert_eq!(differences(&proved(&project_with(&code, "random_pet", swap), "values_differ")).len(), 2);
    }
}

#[test]
fn blocks_that_change_places_differ_in_a_list_and_not_in_a_set() {
    let swapped = |provider: &str,
                   release: &str,
                   resource: &str,
                   within: &str,
                   block: &str,
                   copied: &str,
                   code: &str| {
        let each = |name: &str| {
            format!("{block} {{\n_each = old.{block}\n_when = old.name == \"{name}\"\n_copy = {copied}\n}}\n")
        };
        let pack = format!(
            "provider = \"hashicorp/{provider}\"\nsince = \"1.0.0\"\nrule \"swap\" {{\nresource = \"{resource}\"\nstage = \"request\"\n\
            why = \"Because.\"\nrewrite {within} {{\ntakes = \"{block}\"\nwhen = true\nwrite {{\n{}{}}}\n}}\n}}\n",
            each("b"),
            each("a")
        );
        let code = requiring(&format!("hashicorp/{provider}"), release) + code;
        let project = Project::new(&[("main.tf", &code), ("../packs/swap.hcl", &pack)]);
        let ran = project.regrade(&format!("upgrade --rule {provider}/swap --rule-folder ../packs --format json"));
        assert!(project.read("main.tf").find("\"b\"") < project.read("main.tf").find("\"a\""), "{}", ran.stdout);
        ran.json()["proofs"][0]["verdict"].clone()
    };
    let blocks = |block: &str, key: &str| {
        format!("{block} {{\nname = \"a\"\n{key} = 80\n}}\n\n{block} {{\nname = \"b\"\n{key} = 443\n}}\n")
    };
    let service = format!(
        "resource \"kubernetes_service\" \"web\" {{\nmetadata {{\nname = \"web\"\n}}\nspec {{\n{}}}\n}}\n",
        blocks("port", "port")
    );
    let release =
        format!("resource \"helm_release\" \"web\" {{\nname = \"web\"\nchart = \"x\"\n{}}}\n", blocks("set", "value"));
    let ports = r#"["name", "port"]"#;
    assert_eq!(
        swapped("kubernetes", "2.38.0", "kubernetes_service", "\"spec\"", "port", ports, &service),
        "values_differ"
    );
    assert_eq!(swapped("helm", "2.17.0", "helm_release", "", "set", r#"["name", "value"]"#, &release), "same_values");
}

#[test]
fn a_provider_block_is_compared_and_its_values_are_not_shown() {
    let provider =
        "provider \"helm\" {\n  burst_limit = 200\n\n  kubernetes {\n    token = \"hunter2-token\"\n  }\n}\n";
    let project = Project::new(&[("main.tf", &(helm("2.17.0") + provider + RELEASE)), ("../packs/.keep", "")]);
    let ran = project.regrade("upgrade --dry-run --format json").exits(0);
    assert_eq!(ran.json()["proofs"][0]["verdict"], "same_values");

    let rule = "rule \"r\" {\nprovider_block = true\nwhy = \"Because.\"\nrewrite \"kubernetes\" {\ntakes = \"token\"\nwhen = true\n\
        write {\ntoken = upper(old.token)\n}\n}\n}\n";
    project.write("../packs/helm.hcl", format!("provider = \"hashicorp/helm\"\nsince = \"2.99.0\"\n{rule}"));
    let proof = proved(&project, "values_differ");
    assert_eq!(differences(&proof), ["provider.helm kubernetes (sensitive) (sensitive)"]);
    assert!(!proof.to_string().to_lowercase().contains("hunter2"));
}

#[test]
fn a_mistake_in_keeps_names_its_line() {
    for (equation, fault) in [
        ("old.number", "`equal` lists equations"),
        ("new.numeric == old.number", "the left of an equation reads only `old`"),
        ("olde.number == new.numeric", "`olde` is unknown"),
        ("old.keepers[0] == new.numeric", "has only names"),
    ] {
        let operation = format!("remove {{ arguments = \"number\" }}\nkeeps {{\nequal = {equation}\n}}");
        let ran = project_with(PASSWORD, "random_password", &operation).upgrade("--rule-folder ../packs").exits(2);
        assert_has(&ran.stderr, "line 8: ");
        assert_has(&ran.stderr, fault);
    }
}

#[test]
fn an_entry_of_ignore_changes_is_accepted_only_from_the_operation_that_declares_it() {
    let code = "resource \"random_pet\" \"this\" {\n  prefix = \"web\"\n}\n";
    let ignore = "ignore \"keepers\" {}\n";
    let project = project_with(code, "random_pet", ignore);
    proved(&project, "same_values");
    project.regrade("upgrade --proof none --rule-folder ../packs").exits(0);
    assert_has(&project.read("main.tf"), "ignore_changes = [keepers]");

    let more = "rewrite {\ntakes = \"lifecycle\"\ndrops = \"lifecycle\"\nreason = \"no matter\"\nwhen = true\n\
        write {\nlifecycle {\nignore_changes = [keepers, prefix]\n}\n}\n}";
    let proof = proved(&project_with(code, "random_pet", &format!("{ignore}{more}")), "not_compared");
    assert_has(&gaps(&proof).concat(), "lifecycle.ignore_changes");
}
