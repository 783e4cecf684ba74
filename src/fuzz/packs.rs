//! A pack, and then its examples. Its rules are run on those, so the operations meet odd settings and odd code.

use super::{NEXT_FILE, as_on_windows};
use crate::hcl::Document;
use crate::rewrite::{Catalog, PackFiles, examples, run_example};

/// One for each built-in rule and each of its examples.
pub fn seeds() -> Vec<String> {
    let files = Catalog::built_in_files();
    let catalog = Catalog::new(&files).expect("the built-in packs are valid");
    let mut seeds = vec![
        [include_str!("../../examples/packs/network.hcl"), include_str!("../../examples/packs/network.md")]
            .join(NEXT_FILE),
    ];
    for (path, text) in files.iter().filter(|(path, _)| path.ends_with(".hcl")) {
        let document = Document::parse(&**text).expect("the built-in packs are valid");
        let header: Vec<&str> = ["provider", "since", "also", "first_on"]
            .iter()
            .filter_map(|name| Some(document.source(&document.body.attributes().find(|it| it.name == *name)?.span)))
            .collect();
        for block in document.body.blocks_of("rule") {
            let (name, rule) = (&block.labels[0], document.source(&block.span));
            let id = format!("{}/{name}", crate::codebase::parent(path));
            let markdown = catalog.rule(&id).and_then(|(_, rule)| rule.examples.as_ref()).map_or("", |(_, text)| text);
            let cases = markdown.split("\n## ").filter_map(|case| case.split("```hcl after").next());
            seeds.extend(cases.filter(|case| case.contains("before")).map(|case| {
                format!("{}\n{rule}{NEXT_FILE}# {name}\n\n## {}", header.join("\n"), case.trim_start_matches("## "))
            }));
        }
    }
    seeds
}

pub fn check(input: &str) {
    let (pack, markdown) = input.split_once(NEXT_FILE).unwrap_or((input, ""));
    let read = |pack: &str| {
        Catalog::new(&PackFiles::from([
            ("own.hcl".into(), pack.to_owned().into()),
            ("own.md".into(), markdown.to_owned().into()),
        ]))
    };
    let catalog = match read(pack) {
        Ok(catalog) => catalog,
        Err(error) => return assert!(error.to_string().contains("own.hcl"), "the error names no file\n{error:#}"),
    };
    if let Some(respelled) = as_on_windows(pack) {
        let ids = |catalog: &Catalog| catalog.rules().map(|(_, rule)| rule.id.clone()).collect::<Vec<String>>();
        assert!(read(&respelled).is_ok_and(|other| ids(&other) == ids(&catalog)), "line ends matter");
    }
    for (pack, rule) in catalog.rules() {
        assert!(catalog.rule(&rule.id).is_some(), "a rule is not found by its id\n{}", rule.id);
        for example in examples(rule).unwrap_or_default() {
            let Ok(rewrite) = run_example(&catalog, pack, rule, &example.before) else { continue };
            for finding in rewrite.findings.values().flatten() {
                let lines = example.before.get(&finding.file).map_or(usize::MAX, |text| text.lines().count().max(1));
                assert!((1..=lines).contains(&finding.line), "a finding is on no line\n{finding:?}");
            }
        }
    }
}
