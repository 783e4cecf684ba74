//! Stored text as HTML.

use askama::filters::Safe;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// HTML in the source is shown as text, and only web links stay links.
pub fn markdown(source: &str) -> Safe<String> {
    let events =
        Parser::new_ext(source, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS).filter_map(|event| match event {
            Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
            Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
                Some(Event::Start(Tag::Link { link_type, dest_url: web_link(&dest_url).to_owned().into(), title, id }))
            }
            // Alignment would be an inline style, which the content security policy forbids.
            Event::Start(Tag::Table(columns)) => {
                Some(Event::Start(Tag::Table(vec![pulldown_cmark::Alignment::None; columns.len()])))
            }
            other => Some(other),
        });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    Safe(html)
}

/// A message in which backticks mark code.
pub fn message(text: &str) -> Safe<String> {
    let Safe(html) = markdown(&crate::bot::from_message(text));
    Safe(html.trim_end().trim_start_matches("<p>").trim_end_matches("</p>").to_owned())
}

pub fn web_link(url: &str) -> &str {
    if url.starts_with("https://") || url.starts_with("http://") { url } else { "#" }
}

/// Each line of a unified diff, with its CSS class.
pub fn diff_lines(diff: &str) -> Vec<(&'static str, &str)> {
    let class = |line: &str| match line.as_bytes() {
        _ if ["--- a/", "+++ b/", "--- /dev/null"].iter().any(|start| line.starts_with(start)) => "file",
        [b'@', ..] => "hunk",
        [b'+', ..] => "added",
        [b'-', ..] => "removed",
        _ => "same",
    };
    diff.lines().map(|line| (class(line), line)).collect()
}
