//! No built-in rule writes a line of over 120 characters that could be broken, or conditionals over two deep.

use regrade::hcl::{Body, Document, Expr, ExprKind};
use regrade::rewrite::{Catalog, examples};

#[test]
fn what_the_built_in_rules_write_is_short_and_shallow() {
    let catalog = Catalog::new(&Catalog::built_in_files()).unwrap();
    let (mut checked, mut faults) = (0, Vec::new());
    for (_, rule) in catalog.rules() {
        for example in examples(rule).unwrap() {
            let old: String = example.before.values().flat_map(|text| text.split_whitespace()).collect();
            let is_new = |text: &str| !old.contains(&text.split_whitespace().collect::<String>());
            // A person's long line stays one where a rule only changes a reference in it.
            let is_own = |line: &str| {
                let start =
                    |line: &str| line.split_whitespace().collect::<String>().chars().take(20).collect::<String>();
                let mut old_lines = example.before.values().flat_map(|text| text.lines());
                old_lines.any(|old| start(old) == start(line) && line.len() <= old.len() + 30)
            };
            for document in example.after.values().filter_map(|text| Document::parse(text.as_str()).ok()) {
                for value in values(&document.body).into_iter().filter(|value| is_new(document.source(&value.span))) {
                    checked += 1;
                    if depth(value) > 2 {
                        faults.push(format!("{}: {}", rule.id, document.source(&value.span)));
                    }
                    let long = long_lines(&document, value).into_iter().filter(|line| is_new(line) && !is_own(line));
                    faults.extend(long.map(|line| format!("{}: {line}", rule.id)));
                }
            }
        }
    }
    assert_eq!(faults, [""; 0]);
    assert!(checked > 1000, "only {checked} values were checked");
}

fn values(body: &Body) -> Vec<&Expr> {
    body.attributes().map(|attribute| &attribute.value).chain(body.blocks().flat_map(|it| values(&it.body))).collect()
}

pub fn depth(expr: &Expr) -> usize {
    usize::from(matches!(expr.kind, ExprKind::Conditional(_)))
        + expr.children().into_iter().map(depth).max().unwrap_or(0)
}

/// One literal or one reference has no place to break. Nor is a string broken that is too long only by its name.
pub fn long_lines<'a>(document: &'a Document, value: &Expr) -> Vec<&'a str> {
    let lines =
        (document.line_of(value.span.start)..=document.line_of(value.span.end)).filter_map(|at| document.line(at));
    let is_one_token = |line: &str| {
        let text = line.split_once(" = ").map_or(line, |(_, value)| value).trim().trim_end_matches(',');
        Document::parse_expression(text).is_ok_and(|it| match it.expression() {
            Some(Expr { kind: ExprKind::Template(_), .. }) => text.len() <= 120,
            only => only.is_some_and(|only| only.as_text().is_some() || only.as_reference().is_some()),
        })
    };
    lines.filter(|line| line.chars().count() > 120 && !is_one_token(line)).collect()
}
