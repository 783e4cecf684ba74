//! Forms that the underlying parser refuses or misreads, with the real terraform as the judge.

use proptest::prelude::*;
use regrade::hcl::legacy::Strings;
use regrade::hcl::{Document, Edits, is_laid_out};

use crate::support::*;

const AWKWARD: [&str; 17] = [
    "a = { for k in y : k => c\n ? 1 : 2 }",
    "a = [for k in x\n ? y : z : k]",
    "a = \"%{ if x\n && y }z%{ endif }\"",
    "a = { k = 1, k = 2, \"k\" = 3 }",
    "a = {\n  \"é\" : 1\n  \"é\" : 2\n}",
    "a = [for\r\n k in y : k]",
    "a = 1e400",
    "a = b.00.c",
    "a = <<E\nfirst\nE is text\n  Eve\nE",
    "a = <<E\nE\nb = <<E\nx\nE",
    "a = [<<-E\n  E\n, 2]",
    "a = {\n k = f(x) ? y : z\n (j) = 2\n}",
    "a = (x && # why\n y)",
    "a = f(<<E\n${ { for k in y : k => 1 }[\"#\"] } // $${ %%{\nE\n)",
    "a = \"\\\"${\"}\"} # \\\\\" /* c */",
    "a = provider::x::f(b...)[*].c.*.d",
    "größe = { 大小 = 1 } # ✓",
];

#[test]
fn whatever_terraform_accepts_is_parsed_to_its_end() {
    let project = Project::new(&[]);
    for (index, text) in AWKWARD.iter().enumerate() {
        let text = format!("{text}\nlast = true\n");
        project.write(&format!("{index}.tf"), &text);
        for spelled in [text.clone(), format!("\u{feff}{}", text.replace("\r\n", "\n").replace('\n', "\r\n"))] {
            let document = Document::parse(&spelled).unwrap_or_else(|error| panic!("{spelled:?}: {error}"));
            assert_eq!(document.source(&document.body.value("last").unwrap().span), "true");
        }
    }
    project.terraform("fmt");
}

#[test]
fn a_string_that_runs_over_its_line_is_refused_as_terraform_refuses_it() {
    for text in ["a = 1\nb = \"x\ny\"\n", "a = 1\r\nb \"x\r\n\" {}\r\n", "a = 1\nb = \"$${x\n}\"\n"] {
        assert_eq!(Document::parse(text).unwrap_err().line, 2, "{text:?}");
        assert!(text.contains("${") || Document::parse_legacy(text, Strings::Verbatim).is_err(), "{text:?}");
        let project = Project::new(&[("main.tf", text)]);
        let refusal = Ran::of(project.command(tool("bin/terraform")).args(["fmt", "-no-color"])).exits(2).stderr;
        assert_has(&refusal, "Invalid multi-line string");
    }
}

#[test]
fn disguised_forms_keep_their_meaning() {
    let document =
        Document::parse("a = <<E\nE\nb = <<E\nx\nE\nc = { k = \"first\", \"k\" = \"last\" }\nd = e.00\n").unwrap();
    assert_eq!(document.body.attributes().map(|attribute| attribute.name.as_str()).collect::<String>(), "abcd");
    assert_eq!(document.body.value("c").unwrap().member("k").unwrap().as_text(), Some("last"));
    assert!(document.body.value("d").unwrap().as_reference().unwrap().1[0].is_first_element());
}

#[test]
fn no_text_makes_the_parser_or_the_layout_panic() {
    let pieces = [
        "a", "for", " ", "=", "\n", "\r\n", "\r", "{", "}", "[", "]", "(", ")", "\"", "${", "%{", "<<E\n", "E", "#",
        "/*", "*/", "\\", "é", "\u{feff}", ",", ":", ".", "00", "1e9",
    ];
    let soup = prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..14).prop_map(|parts| parts.concat());
    let outcome =
        seeded(20_000).run(&(prop::sample::select(vec!["", "a = ", "a = { a = 1, "]), soup), |(start, soup)| {
            let text = format!("{start}{soup}");
            is_laid_out(&text);
            match Document::parse(&text) {
                Ok(document) => prop_assert_eq!(Edits::default().apply(&document).unwrap().text, text),
                Err(error) => prop_assert!((1..=text.lines().count()).contains(&error.line)),
            }
            Ok(())
        });
    outcome.unwrap();
}

#[test]
fn an_edit_that_loses_a_comment_breaks_the_syntax_or_overlaps_is_refused() {
    let document = Document::parse("a = [1, /* why */ 2]\n").unwrap();
    for (spans, text, expected) in [
        (&[(4, 20)][..], "[]", "a comment would be lost"),
        (&[(4, 5)], "", "would not parse"),
        (&[(0, 3), (2, 5)], "", "overlap"),
    ] {
        let mut edits = Edits::default();
        spans.iter().for_each(|(start, end)| edits.replace(*start..*end, text));
        assert_has(&edits.apply(&document).unwrap_err().to_string(), expected);
    }
}
