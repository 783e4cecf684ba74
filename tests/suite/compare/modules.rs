//! `compare` inside a remote module that moves to another release.

use super::{differences, gaps, proved_with};
use crate::module_upgrades::{call, publish};
use crate::support::*;

/// The proof of a call's move between two releases, with this `rule` in the module's pack.
#[track_caller]
fn proved([old, new]: [&str; 2], code: &str, rule: &str, verdict: &str) -> serde_json::Value {
    let (project, _publisher) = publish(&[("1.0.0", old), ("2.0.0", new)], code);
    let pack = "module = \"acme/pets/random\"\nname = \"pets\"\nsince = \"2.0.0\"\n";
    project.write("../packs/2.hcl", format!("{pack}rule \"r\" {{\nwhy = \"Because.\"\n{rule}\n}}\n"));
    proved_with(&project, "--module pets", verdict)
}

fn pet(name: &str, lines: &str) -> String {
    format!("resource \"random_pet\" \"{name}\" {{\n{lines}\n}}\n")
}

fn moved(from: &str, to: &str) -> String {
    format!("moved {{\nfrom = {from}\nto = {to}\n}}\n")
}

#[test]
fn a_right_upgrade_is_followed_through_moves_and_data_sources() {
    let state = "data \"terraform_remote_state\" \"a\" {\nbackend = \"local\"\nconfig = { path = \"none\" }\n}\n";
    let owner = "prefix = data.terraform_remote_state.a.outputs.owner";
    let old = [
        state,
        &pet("first", owner),
        &pet("counted", "prefix = random_pet.first.id"),
        &pet("keyed", "count = 1"),
        &pet("forgotten", "length = 5"),
        &pet("spare", "length = 6"),
        "output \"counted\" {\nvalue = random_pet.counted.id\n}\n",
    ];
    let new = [
        state,
        &pet("third", owner),
        "locals {\nid = random_pet.third.id\n}\n",
        &pet("counted", "count = 1\nprefix = local.id\nkeepers = { release = 2 }"),
        &pet("keyed", "for_each = toset([\"a\"])"),
        &moved("random_pet.second", "random_pet.third"),
        &moved("random_pet.first", "random_pet.second"),
        &moved("random_pet.keyed[0]", "random_pet.keyed[\"a\"]"),
        "removed {\nfrom = random_pet.forgotten\nlifecycle {\ndestroy = false\n}\n}\n",
        "output \"counted\" {\nvalue = try(random_pet.counted[0].id, null)\n}\n",
    ];
    let code = call("1.0.0", "") + &pet("own", "prefix = module.pets.counted");
    let rule = "differs = [\"random_pet.spare\", \"random_pet.counted.keepers.release\"]";
    let proof = proved([&old.concat(), &new.concat()], &code, rule, "same_values");
    assert_eq!(proof["comparison"]["compared"], 4);
}

#[test]
fn what_a_release_destroys_creates_ignores_or_defaults_anew_is_a_difference() {
    let release = |key: &str, length: u8| {
        let lines = format!("separator = try(var.settings.{key}, null)\nlength = try(var.settings.length, {length})");
        format!("variable \"settings\" {{\ntype = any\n}}\n{}", pet("this", &lines))
    };
    let old = release("glue", 2) + &pet("keyed", "count = 1") + "resource \"random_uuid\" \"lost\" {}\n";
    let new = release("separator", 3)
        + &pet("keyed", "for_each = toset([\"a\"])")
        + &moved("random_pet.keyed[0]", "random_pet.keyed[\"b\"]");
    let code = call("1.0.0", "  settings = jsondecode(\"{\\\"glue\\\": \\\"+\\\"}\")\n");
    let proof = proved([&old, &new], &code, "differs = \"random_pet.this.prefix\"", "values_differ");
    let expected = [
        "module.pets.random_pet.keyed[\"a\"]  not planned planned",
        "module.pets.random_pet.keyed[\"b\"]  planned not planned",
        "module.pets.random_pet.this length 2 3",
        "module.pets.random_pet.this separator \"+\" \"-\"",
        "module.pets.random_uuid.lost  planned not planned",
    ];
    assert_eq!(differences(&proof), expected);
}

#[test]
fn another_unknown_value_and_a_call_that_is_switched_off_are_gaps() {
    let release = |source: &str| {
        pet("a", "") + &pet("b", "length = 3") + &pet("this", &format!("prefix = random_pet.{source}.id"))
    };
    let code = call("1.0.0", "") + &call("1.0.0", "  count = 0\n").replace("\"pets\"", "\"off\"");
    let proof = proved([&release("a"), &release("b")], &code, "differs = \"var.none\"", "not_compared");
    let gaps = gaps(&proof);
    assert_eq!(gaps.len(), 2, "{gaps:?}");
    assert_has(&gaps[0], "module.off |  | it was rewritten, and not planned");
    assert_has(&gaps[1], "module.pets.random_pet.this | prefix | it is now made from other attributes");
}

#[test]
fn values_that_are_unknown_until_apply_are_made_up_for_each_instance() {
    let data = "data \"terraform_remote_state\" \"off\" {\ncount = 0\nbackend = \"local\"\n}\n";
    let release = |name: &str, prefix: &str, more: &str| {
        let reader = pet("reader", &format!("prefix = {prefix}"));
        let inputs = "variable \"from\" {\ndefault = \"\"\n}\n";
        let output = format!("output \"id\" {{\nvalue = random_pet.{name}[0].id\n}}\n");
        [inputs, &pet(name, "count = 1"), &reader, &output, more].concat()
    };
    let old = release("first", "element(concat(random_pet.first.*.id, [\"\"]), 0)", "");
    let prefix = "try(data.terraform_remote_state.off[0].outputs.id, one(random_pet.second[*].id))";
    let suffix = |text: &str| pet("named", &format!("prefix = \"${{random_pet.reader.id}}-{text}\""));
    let new = release("second", prefix, &(moved("random_pet.first", "random_pet.second") + data));
    let code = call("1.0.0", "  for_each = toset([\"a\", \"b\"])\n") + &pet("own", "prefix = module.pets[\"b\"].id");
    let proof = proved([&old, &new], &code, "differs = \"var.none\"", "same_values");
    assert_eq!(proof["comparison"]["compared"], 3);

    let proof =
        proved([&(old + &suffix("x")), &(new + &suffix("y"))], &code, "differs = \"var.none\"", "values_differ");
    let found = differences(&proof);
    assert_eq!(found.len(), 2, "{found:?}");
    assert_has(&found[0], "module.pets[\"a\"].random_pet.named prefix \"example1");
    let ids: Vec<&str> = found.iter().map(|it| it.split('-').next().unwrap().rsplit('"').next().unwrap()).collect();
    assert_ne!(ids[0], ids[1]);
}

#[test]
fn only_what_is_imported_or_named_by_its_key_may_come() {
    let keyed = |keys: &str| pet("keyed", &format!("for_each = toset({keys})"));
    let old = keyed("[\"a\"]");
    let new = keyed("[\"a\", \"named\", \"other\"]") + "resource \"random_uuid\" \"adopted\" {}\n";
    let rule = "differs = \"random_pet.keyed[\\\"named\\\"]\"\n\
                import {\nto = \"random_uuid.adopted\"\nid = \"aabbccdd-eeff-0011-2233-445566778899\"\n}";
    let root = call("1.0.0", "") + "terraform {\n  backend \"local\" {}\n}\n";
    let proof = proved([&old, &new], &root, rule, "values_differ");
    assert_eq!(differences(&proof), ["module.pets.random_pet.keyed[\"other\"]  not planned planned"]);
    assert_has(&gaps(&proof).concat(), "what its import does");
}
