//! Upgrades of remote modules: by themselves, together with a provider, and from what their code shows.

use crate::support::*;

const PETS: &str = "acme/pets/random";
const RANDOM: &str = "hashicorp/random";

pub fn call(version: &str, inputs: &str) -> String {
    format!("module \"pets\" {{\n  source  = \"{PETS}\"\n  version = \"{version}\"\n{inputs}}}\n")
}

pub fn publish(releases: &[(&str, &str)], code: &str) -> (Project, Publisher) {
    let (project, publisher) = (Project::new(&[("main.tf", code)]), Publisher::start());
    for (version, main) in releases {
        publisher.module(PETS, version, &[("main.tf", main)]);
    }
    let mirror = format!("provider_installation {{\nfilesystem_mirror {{\npath = {:?}\n}}\n}}\n", tool("mirror"));
    project.configure_terraform(&(mirror + &publisher.hosts()));
    (project, publisher)
}

/// `names` are those of an input, a resource and an output.
fn pets([input, resource, output]: [&str; 3], length: u8, more: &str) -> String {
    format!(
        r#"variable "{input}" {{
  type = string
}}
variable "length" {{
  default = {length}
}}
resource "random_pet" "{resource}" {{
  prefix = var.{input}
  length = var.length
}}
output "{output}" {{
  value = random_pet.{resource}.id
}}
{more}"#
    )
}

#[test]
fn a_module_with_no_pack_keeps_its_state_across_two_majors() {
    let spare = |count: u8| {
        format!(
            "variable \"spare_length\" {{\ndefault = {count}\n}}\nvariable \"has_spare\" {{\ndefault = \"false\"\n}}\n\
             resource \"random_string\" \"spare\" {{\ncount = var.has_spare ? 1 : 0\nlength = var.spare_length\n}}\n"
        )
    };
    let one = pets(["prefix", "this", "id"], 2, &(spare(4) + "variable \"unused\" {\ndefault = 1\n}\n"));
    // The second release moves the resource itself, and the third has dropped that block.
    let two =
        pets(["owner", "pet", "id"], 2, &(spare(8) + "moved {\nfrom = random_pet.this\nto = random_pet.pet\n}\n"));
    let three = pets(["owner", "pet", "name"], 3, "");
    let code = |version: &str, inputs: &str, more: &str, output: &str| {
        let inputs = format!("\n  for_each = toset([\"a\", \"b\"])\n\n{inputs}");
        format!("{}{more}\noutput \"first\" {{\n  value = module.pets[\"a\"].{output}\n}}\n", call(version, &inputs))
    };
    let old = code("~> 1.0", "  prefix = each.key # shown to people\n  unused = 5\n", "", "id");
    let (project, _publisher) = publish(&[("1.0.0", &one), ("2.0.0", &two), ("3.0.0", &three)], &old);
    project.terraform("init");
    project.terraform("apply -auto-approve");

    let ran = project.regrade("upgrade --module pets --format json").exits(0);

    assert_eq!(ran.json()["proofs"][0]["verdict"], "same_values");
    let moved = |key: &str| {
        format!(
            "\nmoved {{\n  from = module.pets[\"{key}\"].random_pet.this\n  to   = module.pets[\"{key}\"].random_pet.pet\n}}\n"
        )
    };
    let inputs = "  owner  = each.key # shown to people\n  length = 2\n";
    assert_eq!(project.read("main.tf"), code("~> 3.0", inputs, &(moved("a") + &moved("b")), "name"));
    let expected = serde_json::json!([{ "source": PETS, "from": ["1.0.0"], "to": "3.0.0", "modules": ["."] }]);
    assert_eq!(ran.json()["module_upgrades"], expected);
    let plan = project.plan();
    let actions = plan["resource_changes"].as_array().unwrap().iter().map(|change| &change["change"]["actions"][0]);
    assert_eq!(Vec::from_iter(actions), ["no-op", "no-op"]);
}

#[test]
fn what_the_code_of_two_releases_cannot_settle_is_reported_at_its_line() {
    let one = r#"
variable "is_long" {}
variable "names" {
  type = list(string)
}
variable "pets" {
  type = any
}
resource "random_pet" "this" {
  for_each  = var.pets
  length    = var.is_long ? 3 : 2
  separator = try(each.value.glue, "-")
  keepers   = { names = jsonencode(var.names) }
}
resource "random_uuid" "token" {}
output "token" {
  value = random_uuid.token.result
}"#;
    let two = r#"
variable "is_short" {}
variable "names" {
  type = map(string)
}
variable "pets" {
  type = any
}
resource "random_pet" "this" {
  for_each  = var.pets
  length    = !var.is_short ? 3 : 2
  separator = try(each.value.separator, "-")
  keepers   = { names = jsonencode(var.names) }
}"#;
    let inputs = "\n  is_long = true\n  names   = [\"a\"]\n  pets    = local.pets\n";
    let rest = "\nlocals {\n  pets = {\n    cat = { glue = \"+\" }\n  }\n  token = module.pets.token\n}\n";
    let (project, _publisher) = publish(&[("1.0.0", one), ("2.0.0", two)], &(call("1.0.0", inputs) + rest));

    let json = project.upgrade(&format!("--module {PETS}")).exits(1).json();

    assert_eq!(project.read("main.tf"), call("2.0.0", inputs) + rest);
    let manual = json["findings"].as_array().unwrap().iter().filter(|finding| finding["outcome"] == "manual");
    let expected = [
        (1, "`is_short` is required"),
        (1, "no place for `random_uuid.token`"),
        (5, "`is_long` is gone"),
        (6, "`names` must now be a map"),
        (12, "ignores `glue` in `pets.*`"),
        (14, "the output `token`, which is gone"),
    ];
    assert_eq!(manual.clone().count(), expected.len(), "{json:#}");
    for (finding, (line, part)) in manual.zip(expected) {
        assert_has(finding["message"].as_str().unwrap(), part);
        assert_eq!(finding["line"], line, "{part}");
    }
}

#[test]
fn a_module_that_declares_no_limit_is_held_against_the_schema_of_a_provider_that_only_it_uses() {
    let reading = |name: &str| {
        format!(
            "resource \"random_id\" \"a\" {{\nbyte_length = 4\n}}\noutput \"key\" {{\nvalue = random_id.a.{name}\n}}\n"
        )
    };
    let (old, new) = (reading("b64"), reading("b64_url"));
    let with_helm = requiring("hashicorp/helm", "~> 2.17") + &new;
    let releases = [("1.0.0", &*old), ("1.1.0", &old), ("2.0.0", &new), ("2.1.0", &with_helm), ("3.0.0", &new)];
    let (project, _publisher) = publish(&releases, &(requiring(RANDOM, "2.3.0") + &call("1.0.0", "")));
    project.lock(".");
    project.write("main.tf", call("1.0.0", ""));

    let ran = project.regrade("upgrade --provider random --proof validate --format json").exits(0);

    assert_has(&ran.message("regrade/outdated-module"), "has no output `b64`, in `main.tf`), so it moves to 2.1.0");
    let ours = project.read(".terraform.lock.hcl");
    std::fs::remove_file(project.dir().join(".terraform.lock.hcl")).unwrap();
    project.lock(".");
    assert_eq!(ours, project.read(".terraform.lock.hcl"));
    assert_has(&ours, "3.9.0");
}

#[test]
fn a_module_takes_a_provider_to_another_major_only_if_its_release_is_named() {
    let [one, two, three] = [">= 2.0", ">= 2.1", ">= 3.1"].map(|constraint| requiring(RANDOM, constraint));
    let code = |random: &str, module: &str| requiring(RANDOM, random) + &call(module, "");
    let (project, _publisher) =
        publish(&[("1.0.0", &one), ("2.0.0", &two), ("3.0.0", &three)], &code("2.3.0", "1.0.0"));
    let ran = project.upgrade("--module pets").exits(0);
    assert_has(&ran.stdout, "cannot move to 3.0.0 yet: that requires hashicorp/random `>= 3.1.0`");
    assert_eq!(project.read("main.tf"), code("2.3.0", "2.0.0"));
    project.upgrade("--module pets --to 3").exits(0);
    assert_eq!(project.read("main.tf"), code("3.9.0", "3.0.0"));
}

#[test]
fn a_major_that_must_be_applied_first_ends_the_upgrade() {
    let [old, new] = ["< 3.0", ">= 3.0"].map(|constraint| requiring(RANDOM, constraint));
    let code = |random: &str, module: &str| requiring(RANDOM, random) + &call(module, "");
    let (project, _publisher) = publish(&[("1.0.0", &old), ("2.0.0", &old), ("3.0.0", &new)], &code("2.3.0", "1.0.0"));
    project.write(
        "../packs/2.hcl",
        format!("module = \"{PETS}\"\nname = \"pets\"\nsince = \"2.0.0\"\nstop = \"It hands over.\"\n"),
    );
    let upgrade = |arguments: &str| project.upgrade(&format!("--rule-folder ../packs {arguments}"));

    let held = upgrade("--provider random").exits(1);
    assert_has(&held.message("regrade/held-back"), "3.0.0 would do, but 2 must be applied first. It hands over.");
    assert_has(&upgrade("--provider random --to 3 --dry-run").exits(1).stdout, "goes past 2");
    upgrade("--module pets").exits(0);
    assert_eq!(project.read("main.tf"), code("2.3.0", "2.0.0"));
    upgrade("--provider random").exits(0);
    assert_eq!(project.read("main.tf"), code("3.9.0", "3.0.0"));
}

#[test]
fn a_release_that_does_not_exist_or_cannot_be_read_gets_no_edit() {
    let (project, publisher) = publish(&[("1.0.0", ""), ("2.0.0", "")], &call("1.0.0", ""));
    let refusal = |arguments: &str| project.upgrade(arguments).exits(1).message("regrade/held-back");
    assert_has(&refusal("--module pets --to 4"), "it has no such release or tag");
    publisher.put("/files/acme-pets-random-2.0.0.tar.gz", "not an archive");
    assert_has(&refusal("--module pets --to 2"), "that release cannot be read");
    assert_eq!(project.read("main.tf"), call("1.0.0", ""));
    assert_has(&project.upgrade("--module cats").exits(2).stderr, "the remote modules in use are: `acme/pets/random`");
    project.write("main.tf", call("0.9.0", ""));
    assert_has(&refusal("--module pets"), "it has no release that fits `0.9.0`");
}

#[test]
fn a_pack_can_say_that_valid_releases_go_wrong_on_a_providers_major() {
    let any = requiring(RANDOM, ">= 2.0");
    let code = |random: &str, module: &str| requiring(RANDOM, random) + &call(module, "");
    let (project, _publisher) = publish(&[("1.0.0", &any), ("2.0.0", &any)], &code("3.1.0", "1.0.0"));
    let need = format!("needed_from \"3.0.0\" {{\nprovider = \"{RANDOM}\"\nwhy = \"Its ids change.\"\n}}\n");
    project.write("../packs/2.hcl", format!("module = \"{PETS}\"\nname = \"pets\"\nsince = \"2.0.0\"\n{need}"));
    project.upgrade("--provider random --rule-folder ../packs").exits(0);
    assert_eq!(project.read("main.tf"), code("3.9.0", "1.0.0"));

    project.write("main.tf", code("2.3.0", "1.0.0"));
    let ran = project.upgrade("--provider random --rule-folder ../packs").exits(0);
    assert_has(&ran.message("regrade/outdated-module"), "goes wrong with it (Its ids change), so it moves to 2.0.0");
}

#[test]
fn an_old_default_is_written_with_the_members_that_its_object_has_gained() {
    let release = |members: &str, default: &str| {
        format!(
            "variable \"name\" {{\ntype = object({{ {members} }})\ndefault = {{ {default} }}\n}}\n\
             resource \"random_pet\" \"this\" {{\nlength = var.name.words\n}}\n"
        )
    };
    let (old, members) = (release("words = number", "words = 2"), "words = number, glue = string");
    let (same, other) = (release(members, "words = 2, glue = \"-\""), release(members, "words = 3, glue = \"-\""));
    let (project, _publisher) = publish(&[("1.0.0", &old), ("2.0.0", &same), ("3.0.0", &other)], &call("1.0.0", ""));
    project.regrade("upgrade --module pets --to 2 --proof none").exits(0);
    assert_eq!(project.read("main.tf"), call("2.0.0", ""));
    project.regrade("upgrade --module pets --proof none").exits(0);
    let written: String = project.read("main.tf").split_whitespace().collect();
    assert_has(&written, "words=2");
    assert_has(&written, "glue=\"-\"");
}
