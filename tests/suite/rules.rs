//! The rule format, and the harness behind `rules test`.

use std::collections::{BTreeMap, BTreeSet};

use regrade::hcl::Document;
use regrade::rewrite::{Catalog, Pack, PackFiles, check_left_alone, examples, left_alone_cases};

use crate::support::*;

pub const PACK: &str = r#"provider = "acme/widget"
since    = "2.0.0"

rule "size" {
  resource = "widget_box"
  stage    = "cleanup"
  why      = "`size` is now an object."

  to_object "size" {
    keys = ["width"]
  }
}
"#;
pub const OLD_BOX: &str = "resource \"widget_box\" \"a\" {\n  size {\n    width = 1\n  }\n}\n";

fn example_file(after: &str, finding: &str) -> String {
    format!("## A box\n\n```hcl before\n{OLD_BOX}```\n\n```hcl after\n{after}```\n\n- {finding}\n")
}

#[test]
fn every_built_in_rule_has_examples_and_they_pass() {
    let project = Project::new(&[]);
    let tested = project.regrade("rules test").exits(0).stdout;
    let catalog = Catalog::new(&Catalog::built_in_files()).unwrap();
    for (_, rule) in catalog.rules().filter(|(_, rule)| !rule.only_reports()) {
        assert_has(&tested, &format!("ok    {}: ", rule.id));
    }
    assert_eq!(tested.lines().filter(|line| line.starts_with("note ")).collect::<Vec<&str>>(), [""; 0]);
    assert_eq!(project.regrade("rules list").exits(0).stdout.lines().skip(1).count(), catalog.rules().count());
    assert_has(&project.regrade("rules explain helm/set-lists").exits(0).stdout, "Example: ");
}

/// `rules test` lets a rule go without an example if it has only `advise`, `gone` and `change_type`. The last two can
/// edit too, so a built-in rule may not.
#[test]
fn every_built_in_rule_that_can_edit_has_an_example() {
    let files = Catalog::built_in_files();
    let (catalog, mut checked, mut lacking) = (Catalog::new(&files).unwrap(), 0, Vec::new());
    for (path, text) in files.iter().filter(|(path, _)| path.ends_with(".hcl")) {
        for block in Document::parse(&**text).unwrap().body.blocks_of("rule") {
            let id = format!("{}/{}", path.split('/').next().unwrap(), block.labels[0]);
            let has_other_than = |kinds: &[&str]| block.body.blocks().any(|it| !kinds.contains(&it.kind.as_str()));
            if !has_other_than(&["keeps", "advise"]) {
                continue;
            }
            let examples = examples(catalog.rule(&id).unwrap().1).unwrap();
            let is_edit = |finding: &String| finding.starts_with("rewritten") || finding.starts_with("review");
            let shows_edit = examples.iter().flat_map(|example| &example.findings).any(is_edit);
            // These two leave most code to a person, and some of their rules all of it.
            if examples.is_empty() || (!shows_edit && has_other_than(&["keeps", "advise", "gone", "change_type"])) {
                lacking.push(id);
            }
            checked += 1;
        }
    }
    assert_eq!(lacking, [""; 0]);
    assert!(checked > 1000, "only {checked} rules were checked");
}

#[test]
fn each_case_that_must_be_left_alone_is_derived_from_most_built_in_examples() {
    let catalog = Catalog::new(&Catalog::built_in_files()).unwrap();
    let (mut all, mut counts) = (0, BTreeMap::<&str, usize>::new());
    for (pack, rule) in catalog.rules() {
        for example in examples(rule).unwrap() {
            let derived = left_alone_cases(pack, rule, &example).unwrap();
            for case in derived.iter().flat_map(|run| &run.parts).map(|part| part.case).collect::<BTreeSet<&str>>() {
                *counts.entry(case).or_default() += 1;
            }
            all += 1;
        }
    }
    println!("{} cases from {all} examples: {counts:#?}", counts.values().sum::<usize>());
    assert!(counts.len() == 7 && counts.values().all(|count| *count > all * 2 / 3), "of {all}: {counts:#?}");
}

#[test]
fn each_case_that_must_be_left_alone_fails_a_wrong_pack() {
    let catalog = |pack: String| {
        let markdown = example_file(&OLD_BOX.replace("size {", "size = {"), "rewritten main.tf:2");
        Catalog::new(&PackFiles::from([("widget.hcl".into(), pack.into()), ("size.md".into(), markdown.into())]))
            .unwrap()
    };
    let right = catalog(PACK.to_owned());
    let (pack, rule) = right.rules().next().unwrap();
    let mut derived = left_alone_cases(pack, rule, &examples(rule).unwrap()[0]).unwrap();
    let check = |catalog: &Catalog, derived: &[_]| {
        let (pack, rule) = catalog.rules().next().unwrap();
        let results = derived.iter().map(|run| check_left_alone(catalog, pack, rule, run));
        results
            .map(|result| result.map_or_else(|error| error.to_string(), |notices| notices.concat()))
            .collect::<String>()
    };
    assert_eq!(check(&right, &derived), "");

    let mistakes = [
        ("\"widget_box\"", "\"widget_box{,_alike}\"", "edits the same code on a type that only looks alike"),
        ("  stage", "data = \"widget_box\"\nstage", "edits the same code with `resource` and `data` swapped"),
        ("acme/", "another-publisher/", "edits the same code under another provider's source"),
        ("to_object \"size", "to_object \"{,other_block.}size", "edits the same code in another nested block"),
        ("  to_object", "remove { arguments = \"in_string\" }\nto_object", "edits the same code in a string"),
        ("  to_object", "remove { arguments = \"in_heredoc\" }\nto_object", "edits the same code in a heredoc"),
        (
            "  to_object",
            "advise {\nset = \"other_block.size\"\nremedy = \"Look.\"\n}\nto_object",
            "reports the same code in another nested block",
        ),
    ];
    for (right, wrong, expected) in mistakes {
        assert_has(&check(&catalog(PACK.replace(right, wrong)), &derived), expected);
    }

    // No pack can edit a comment, so this stands in for an operation that searches and replaces.
    let text = derived[0].files.get_mut("main.tf").unwrap();
    *text = text.replace("#   size {", "#   size = {");
    assert_has(&check(&right, &derived), "edits the same code in comments");
}

#[test]
fn rules_test_fails_an_edit_to_what_must_be_left_alone_and_notes_a_finding() {
    let test = |pack: &str, after: &str| {
        let examples = example_file(after, "rewritten main.tf:2");
        Project::new(&[("packs/widget.hcl", pack), ("packs/size.md", &examples)]).regrade("rules test packs")
    };
    let new_box = OLD_BOX.replace("size {", "size = {");
    let too_wide = PACK.replace("\"widget_box\"", "\"widget_box{,_alike}\"");
    assert_has(&test(&too_wide, &new_box).exits(1).stdout, "it edits the same code on a type that only looks alike");

    let noisy = PACK.replace("  to_object", "advise {\nset = \"other_block\"\nremedy = \"Look.\"\n}\nto_object");
    assert_has(&test(&noisy, &new_box).exits(0).stdout, "\nnote  it reports the same code in another nested block");

    let operations = "rename \"size\" { to = \"bulk\" }\nrename \"bulk\" { to = \"size\" }\n}\n";
    let swapping = PACK.split("  to_object").next().unwrap().to_owned() + operations;
    assert_has(&test(&swapping, &OLD_BOX.replace("size", "bulk")).exits(1).stdout, "a second run changed the result");
}

#[test]
fn the_operations_handle_their_hard_cases() {
    let folder = checkout().join("tests/packs");
    let tested = Project::new(&[]).regrade(&format!("rules test {}", folder.display())).exits(0).stdout;
    assert_has(&tested, "ok    widget/extract: In called modules");
}

#[test]
fn the_real_fmt_finds_nothing_to_change_in_any_example() {
    let project = Project::new(&[]);
    let catalog = Catalog::new(&Catalog::built_in_files()).unwrap();
    // Today's `fmt` would take these out of 0.11.
    let stays_in_0_11 = |pack: &Pack| {
        catalog
            .language()
            .unwrap()
            .facts
            .overlaps
            .get(&pack.provider.name)
            .is_some_and(|overlap| pack.since <= overlap.from)
    };
    for (_, rule) in catalog.rules().filter(|(pack, _)| !stays_in_0_11(pack)) {
        for (index, example) in examples(rule).unwrap().iter().enumerate() {
            for (path, text) in &example.after {
                project.write(&format!("{}/{index}/{path}", rule.id), text);
            }
        }
    }
    project.terraform("fmt -check -diff -recursive");
}

#[test]
fn the_harness_fails_a_wrong_example() {
    let new_box = OLD_BOX.replace("size {", "size = {");
    let test = |file: Option<String>| {
        let project = Project::new(&[("packs/widget.hcl", PACK)]);
        if let Some(file) = file {
            project.write("packs/size.md", file);
        }
        project.regrade("rules test packs")
    };
    assert_has(
        &test(Some(example_file(&new_box, "rewritten main.tf:2").replace('\n', "\r\n"))).exits(0).stdout,
        "1 passed, 0 failed",
    );
    assert_has(&test(Some(example_file(OLD_BOX, "rewritten main.tf:2"))).exits(1).stdout, "the result differs");
    assert_has(&test(Some(example_file(&new_box, "manual main.tf:2"))).exits(1).stdout, "expected the findings");
    assert_has(
        &test(Some(example_file(&new_box.replace("    width", "width"), "rewritten main.tf:2"))).exits(1).stdout,
        "no longer is",
    );
    assert_has(&test(None).exits(1).stdout, "there is no example file");
}

#[test]
fn a_mistake_in_a_pack_is_named_with_its_line() {
    let mistakes = [
        ("keys =", "kyes =", "line 10: unknown key `kyes`"),
        ("\"cleanup\"", "\"later\"", "line 4: `stage` is one of: required, first, cleanup"),
        ("\"2.0.0\"", "\"two\"", "`two` is not a version"),
        ("resource = \"widget_box\"", "", "line 4: a rule needs `resource`"),
        ("[\"width\"]", "[1]", "line 10: expected a string"),
        ("to_object", "to_map", "line 9: `key` is missing"),
        ("since    = \"2.0.0\"", "", "line 4: `since` is missing"),
        ("stage    = \"cleanup\"", "effect = \"bad\"", "line 4: `effect` is one of: none, changes_in_place"),
        ("\nrule", "steps = [{ text = \"Plan.\" }]\nrule", "line 3: a step is a text, or an object with `text`"),
        ("\nrule", "harmless \"h\" {\nwhy = \"So.\"\nderived = \"size\"\n}\nrule", "line 3: `size` is not `TYPE.PATH`"),
        ("\nrule", "harmless \"h\" {\nwhy = \"So.\"\nchanged = { \"a.b\" = 1 }\n}\nrule", "`a.b` needs `[OLD, NEW]`"),
    ];
    for (right, wrong, expected) in mistakes {
        let ran = Project::new(&[("packs/widget.hcl", &PACK.replace(right, wrong))])
            .regrade("rules list --rule-folder packs")
            .exits(2);
        assert_has(&ran.stderr, "widget.hcl");
        assert_has(&ran.stderr, expected);
    }
}

#[test]
fn an_operators_clean_up_rule_runs_on_request_and_gets_its_own_branch() {
    let project = Project::new(&[
        ("../packs/widget.hcl", PACK),
        ("versions.tf", &requiring("acme/widget", "2.0.0")),
        ("main.tf", OLD_BOX),
    ]);
    project.use_dummy_mirror("acme/widget", &["2.0.0"]);
    assert_eq!(
        project.regrade("check --format json --rule-folder ../packs").exits(1).findings(),
        ["rewritten widget/size main.tf:2"]
    );
    assert!(project.upgrade("--rule-folder ../packs").exits(0).findings().is_empty());
    project.commit();
    configure(&project, "[proof]\nlevel = \"none\"\n[upgrade]\nrule_folders = [\"../packs\"]");
    project.regrade("serve --config ../config.toml --repo . --once").exits(0);
    project.upgrade("--cleanup --rule-folder ../packs").exits(0);
    assert_has(&project.read("main.tf"), "size = {");
    assert_eq!(project.git("diff regrade/widget-2-cleanup"), "");
}

#[test]
fn the_table_of_rules_in_the_docs_is_the_packs() {
    let mut table = String::from(
        "# Built-in rules\n\nGenerated from `rules/`: `REGRADE_UPDATE_DOCS=1 scripts/test table_of_rules`. The outcomes are those in each rule's examples.\n\n",
    );
    table += "| Rule | Since | Stage | Effect | Outcomes | Why |\n|---|---|---|---|---|---|\n";
    for (pack, rule) in Catalog::new(&Catalog::built_in_files()).unwrap().rules() {
        let findings = examples(rule).unwrap().into_iter().flat_map(|example| example.findings);
        let outcomes: BTreeSet<String> =
            findings.map(|finding| finding.split(' ').next().unwrap().to_owned()).collect();
        let outcomes = outcomes.into_iter().rev().collect::<Vec<_>>().join(", ");
        let outcomes = if outcomes.is_empty() { "reports" } else { &outcomes };
        let name =
            rule.examples.as_ref().map_or(rule.id.clone(), |(path, _)| format!("[{}](../rules/{path})", rule.id));
        let (stage, effect) = (rule.stage.name(), rule.effect().name());
        table += &format!("| {name} | {} | {stage} | {effect} | {outcomes} | {} |\n", pack.since, rule.why);
    }
    let path = checkout().join("docs/rule-list.md");
    if std::env::var_os("REGRADE_UPDATE_DOCS").is_some() {
        std::fs::write(&path, &table).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), table);
}
