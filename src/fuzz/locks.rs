//! One lock file.

use semver::Version;

use super::documents::checked_modern;
use crate::codebase::{Address, Constraint, LockEntry};
use crate::hcl::{Document, Edits};

pub fn seeds() -> Vec<String> {
    let entry = "provider \"registry.terraform.io/hashicorp/helm\" {\n  version     = \"2.17.0\"\n  \
        constraints = \">= 2.0.0, ~> 2.17\"\n  hashes = [\n    \"h1:a+b/c=\", # mac\n    \"zh:0f\",\n  ]\n}\n";
    let others = [
        "",
        "provider \"Example.com:8443/acme/widget\" { version = \"1.0.0-rc1\" }\n",
        "/* kept */\nprovider \"a/b\" {\n\t// why\n\tversion = \"0.1.0\"\n\thashes = [\"\\u00e9$${\", <<E\nx\nE\n]\n}",
        "other = { k = f(1e3, a.0[*].b), k = \"${x ? [for y in z : -y] : null}%{ if a }b%{ endif }\" }\n",
    ];
    others.map(|other| format!("# Maintained by init.\n\n{entry}\n{other}")).into()
}

pub fn check(text: &str) {
    let Some(document) = checked_modern(text) else { return };
    let (version, constraint) = (Version::new(9, 8, 7), "< 10, ~> 9.8".parse::<Constraint>().expect("it is valid"));
    for (index, entry) in LockEntry::all(&document).enumerate().take(3) {
        let mut edits = Edits::default();
        let constraint: Constraint = [&entry.constraint, &constraint].into_iter().collect();
        entry.replace(&mut edits, &version, &constraint, &entry.hashes);
        let edited = edits.apply(&document).unwrap_or_else(|error| panic!("refused: {error}\n{error:#}"));
        let mut expected = contents(&document);
        (expected[index].1, expected[index].2) = (version.clone(), constraint.normal_form());
        assert!(contents(&edited) == expected, "it reads back as something else\n{}", edited.text);
    }
}

fn contents(document: &Document) -> Vec<(Address, Version, String, Vec<&str>)> {
    LockEntry::all(document).map(|it| (it.provider, it.version, it.constraint.normal_form(), it.hashes)).collect()
}
