//! `check --format sarif` against the schema that Microsoft publishes.

use boon::{Compiler, Schemas};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_log_matches_the_published_schema_whatever_the_paths_are() {
    let schema: Value = serde_json::from_slice(&std::fs::read(tool("sarif-2.1.0-rtm.5.json")).unwrap()).unwrap();
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:sarif", schema).unwrap();
    let schema = compiler.compile("urn:sarif", &mut schemas).unwrap();
    let fault = |log: &Value| schemas.validate(log, schema).err().map(|error| format!("{error:#}"));

    let project = Project::new(&[("main.tf", &helm("~> 3.1"))]);
    assert_eq!(fault(&project.regrade("check --format sarif").exits(0).json()), None);

    let folders = ["my env", "größe/大小", "a#b?c", "100%25", "c:", "[x]"];
    folders.iter().for_each(|dir| project.write(&format!("{dir}/main.tf"), helm("~> 2.17") + RELEASE));
    // These findings are about a whole file, or hold what SARIF reads as a placeholder and as a link.
    project.write("binary/main.tf", [0xff, 0xfe, 0]);
    project.link("binary/gone.tf", "nowhere");
    project.write("quoting/main.tf", helm("{0} [a](b)"));
    let mut log = project.regrade("check --format sarif").exits(1).json();
    assert_eq!(fault(&log), None);

    let (run, mut places, mut messages) = (&log["runs"][0], Vec::new(), String::new());
    for result in run["results"].as_array().unwrap() {
        let location = &result["locations"][0]["physicalLocation"];
        let url = url::Url::parse("file:///").unwrap().join(location["artifactLocation"]["uri"].as_str().unwrap());
        let path = percent_decode_str(&url.unwrap().path()[1..]).decode_utf8().unwrap().into_owned();
        places.push((json!(path), location["region"]["startLine"].clone()));
        assert!(run["tool"]["driver"]["rules"].as_array().unwrap().iter().any(|rule| rule["id"] == result["ruleId"]));
        messages += result["message"]["text"].as_str().unwrap();
    }
    let report = project.regrade("check --format json").json();
    let expected = report["findings"].as_array().unwrap().iter().map(|it| (it["file"].clone(), it["line"].clone()));
    assert_eq!(places, expected.collect::<Vec<(Value, Value)>>());
    for dir in folders.into_iter().chain(["binary"]) {
        assert!(places.iter().any(|(path, _)| *path == format!("{dir}/main.tf")), "{dir} in {places:?}");
    }
    assert_has(&messages, "`{{0}} [a] (b)`");

    log["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] = json!("a\\%");
    assert_has(&fault(&log).expect("the schema's formats are not checked"), "uri-reference");
}
