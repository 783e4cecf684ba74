//! Tests, JSON and READMEs follow an upgrade. In the `.txt` files, a line that starts with `-` is only in the old code,
//! and one with `+` only in the new. A line that ends in `# manual` has such a finding.

use std::collections::BTreeMap;

use crate::support::*;

/// By path, each file's text before and after.
type Files = BTreeMap<String, [String; 2]>;

/// `== NAME ARGUMENTS` starts a case, and `=> PATH` a file.
fn cases(text: &str) -> Vec<(&str, Files)> {
    let mut all: Vec<(&str, Files)> = Vec::new();
    let mut path = "";
    for line in text.lines() {
        if let Some(header) = line.strip_prefix("== ") {
            all.push((header, Files::new()));
        } else if let Some(name) = line.strip_prefix("=> ") {
            path = name;
        } else {
            let sides = all.last_mut().unwrap().1.entry(path.to_owned()).or_default();
            for (side, other) in sides.iter_mut().zip(['+', '-']) {
                if !line.starts_with(other) {
                    *side += &format!("{}\n", line.get(1..).unwrap_or_default());
                }
            }
        }
    }
    all
}

/// Also with CRLF. A second run changes nothing.
fn check(text: &str) {
    let pack = checkout().join("tests/packs");
    for ((header, files), newline) in cases(text).iter().flat_map(|case| [(case, "\n"), (case, "\r\n")]) {
        let project = Project::new(&[]);
        project.use_dummy_mirror("hashicorp/helm", &["2.17.0", "3.1.2"]);
        project.use_dummy_mirror("hashicorp/widget", &["1.0.0", "2.0.0"]);
        project.write("../pack/widget.hcl", std::fs::read(pack.join("operations.hcl")).unwrap());
        let mut expected = Vec::new();
        for (path, [before, after]) in files {
            project.write(path, before.replace('\n', newline));
            let marked = (1..).zip(after.lines()).filter(|(_, line)| line.contains("# manual"));
            expected.extend(marked.map(|(number, _)| format!("{path}:{number}")));
        }
        let arguments = format!("--rule-folder ../pack {}", header.split_once(' ').map_or("", |(_, rest)| rest));
        let ran = project.upgrade(&arguments);
        for (path, [_, after]) in files {
            let (actual, after) = (project.read(path), after.replace('\n', newline));
            let diff = similar::TextDiff::from_lines(&after, &actual).unified_diff().to_string();
            assert!(actual == after, "{header}: {path}\n{diff}\n{}", ran.stdout);
        }
        let mut manual = ran.findings();
        manual.retain(|finding| finding.starts_with("manual "));
        let places = Vec::from_iter(manual.iter().filter_map(|finding| finding.rsplit(' ').next()));
        assert_eq!(places, expected, "{header}: {}", ran.stdout);
        if newline == "\n" {
            assert_eq!(project.upgrade(&arguments).json()["changed_files"], serde_json::json!([]), "{header}");
        }
    }
}

#[test]
fn tests_and_their_mocks_follow_the_code() {
    check(include_str!("tests.txt"));
}

#[test]
fn json_is_rewritten_and_keeps_its_layout() {
    check(include_str!("json.txt"));
}

#[test]
fn what_terraform_docs_wrote_follows_the_code() {
    check(include_str!("readmes.txt"));
}

#[test]
fn a_test_that_breaks_fails_the_proof_and_one_that_never_passed_shows_nothing() {
    let run = |name: &str, condition: &str| {
        format!(
            "run \"{name}\" {{\n  assert {{\n    condition     = {condition}\n    error_message = \"No.\"\n  }}\n}}\n"
        )
    };
    // Only the later release has `numeric`.
    let code = "resource \"random_string\" \"a\" {\n  length = 4\n}\n";
    let project = Project::new(&[
        ("main.tf", &(requiring("hashicorp/random", "3.1.0") + &calling("./app"))),
        ("app/main.tf", code),
        ("app/tests/a.tftest.hcl", &run("stays", "length(random_string.a.result) == 4")),
        ("app/tests/unit/b.tftest.hcl", &run("breaks", "!contains(keys(random_string.a), \"numeric\")")),
        ("c.tftest.hcl", "run \"escapes\" {\n  module {\n    source = \"./setup\"\n  }\n}\n"),
    ]);
    let trace = project.outside("trace");
    let provisioner = format!("  provisioner \"local-exec\" {{\n    command = \": >{}\"\n  }}\n", trace.display());
    project.write("setup/main.tf", format!("resource \"terraform_data\" \"a\" {{\n{provisioner}}}\n"));
    let upgrade = || project.regrade("upgrade --provider random --dry-run --format json");

    let result = upgrade().exits(1).json();
    assert_eq!(
        result["verdict"]["text"],
        "Not ready: the test `breaks` in `app/tests/unit/b.tftest.hcl` passed before this change, and no longer does."
    );
    let proof = &result["proofs"][0];
    assert_eq!([&proof["verdict"], &proof["failure"]], ["tests_fail", "tests"]);
    let shown = |test: &serde_json::Value| format!("{} {}", test["run"], test["outcome"]).replace('"', "");
    let tests = Vec::from_iter(proof["tests"].as_array().unwrap().iter().map(shown));
    assert_eq!(tests, ["escapes not_run", "stays passes", "breaks fails"]);
    assert!(proof["passed"] == false && !trace.exists());

    // The result is not taken from the cache once a test has changed.
    project.write("app/tests/unit/b.tftest.hcl", run("mended", "random_string.a.length == 4"));
    assert_eq!(upgrade().exits(0).json()["verdict"]["grade"], "same_values");
}

#[test]
fn a_root_in_json_is_compared_without_its_backend_and_its_credentials() {
    let json = r#"{
  "terraform": {"backend": {"s3": {"bucket": "a"}}, "required_providers": {"helm": {"version": "~> 2.17"}}},
  "provider": {"helm": {"kubernetes": {"config_path": "missing"}}},
  "resource": {"helm_release": {"a": {"name": "a", "chart": "remote", "repository": "oci://charts.invalid",
    "set": {"name": "replicas", "value": "2"}}}}
}"#;
    let project = Project::new(&[("main.tf.json", json)]);
    let result = project.regrade("upgrade --format json").json();
    assert_has(&project.read("main.tf.json"), r#""set": [{"name": "replicas", "value": "2"}]"#);
    assert_eq!(result["verdict"]["grade"], "same_values", "{result:#}");
}
