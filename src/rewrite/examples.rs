//! Reads a rule's examples from Markdown.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};

use super::Rule;

#[derive(Debug, Default)]
pub struct Example {
    pub title: String,
    /// By path.
    pub before: BTreeMap<String, String>,
    /// Only the files that change.
    pub after: BTreeMap<String, String>,
    /// Such as `manual main.tf:3`, sorted.
    pub findings: Vec<String>,
}

pub fn examples(rule: &Rule) -> Result<Vec<Example>> {
    let markdown = rule.examples.as_deref().context("there is no example file beside the pack")?;
    let markdown = markdown.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut examples: Vec<Example> = Vec::new();
    let mut events = Parser::new(&markdown);
    while let Some(event) = events.next() {
        match (event, examples.last_mut()) {
            (Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }), _) => {
                examples.push(Example { title: text_to_end(&mut events), ..Example::default() });
            }
            (Event::Start(Tag::Item), Some(example)) => {
                example.findings.push(text_to_end(&mut events));
                example.findings.sort();
            }
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), Some(example)) => {
                let mut words = info.split_whitespace().skip(1);
                let files = match words.next() {
                    Some("before") => &mut example.before,
                    Some("after") => &mut example.after,
                    _ => bail!("{}: a code block must be marked `hcl before` or `hcl after`", example.title),
                };
                files.insert(words.next().unwrap_or("main.tf").to_owned(), text_to_end(&mut events));
            }
            _ => {}
        }
    }
    ensure!(!examples.is_empty(), "the example file has no `##` heading");
    Ok(examples)
}

fn text_to_end(events: &mut Parser) -> String {
    let texts = events.map_while(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.to_string()),
        _ => None,
    });
    texts.collect()
}
