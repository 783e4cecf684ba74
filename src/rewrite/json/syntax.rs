//! What Terraform's JSON syntax says of its own blocks, and how a string is spelt in either syntax.

/// What a string in JSON stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Strings {
    Templates,
    Literals,
    /// References and keywords, which HCL writes with no quotes.
    Expressions,
}

/// Stands for the kind of any block of a provider's, which may have the name of one of Terraform's, such as `backend`.
pub const NESTED: &str = "nested";

/// The number of labels of a block that is Terraform's own. `holder` is empty at the top of a file.
pub fn label_count(holder: &str, name: &str) -> Option<usize> {
    Some(match (holder, name) {
        ("", "resource" | "data" | "ephemeral") | ("check", "data") => 2,
        ("", "provider" | "module" | "variable" | "output" | "check") => 1,
        ("terraform", "backend") | ("resource" | "removed", "provisioner") => 1,
        ("", "terraform" | "locals" | "moved" | "removed" | "import") => 0,
        ("terraform", "required_providers" | "cloud") | ("variable", "validation") | ("check", "assert") => 0,
        ("resource" | "data" | "ephemeral" | "removed", "lifecycle") | ("resource" | "provisioner", "connection") => 0,
        ("lifecycle" | "output", "precondition" | "postcondition") | ("dynamic", "content") => 0,
        _ => return None,
    })
}

pub fn strings_of(holder: &str, argument: &str) -> Strings {
    match (holder, argument) {
        ("resource" | "data" | "ephemeral" | "module" | "output", "depends_on")
        | ("resource" | "data" | "ephemeral" | "import", "provider")
        | ("module", "providers")
        | ("lifecycle", "ignore_changes" | "replace_triggered_by")
        | ("variable", "type")
        | ("moved" | "removed", "from")
        | ("moved" | "import", "to")
        | ("dynamic", "iterator")
        | ("provisioner", "when" | "on_failure") => Strings::Expressions,
        ("terraform" | "required_providers" | "backend" | "cloud" | "variable", _)
        | ("output", "description")
        | ("module", "source" | "version")
        | ("provider", "alias" | "version") => Strings::Literals,
        _ => Strings::Templates,
    }
}

/// A template, as stretches of text, and of `${…}` or `%{…}`, for which the flag is true. With `has_escapes`, a
/// backslash in the text escapes the next character, as it does between HCL's quotes.
pub fn parts(template: &str, has_escapes: bool) -> Vec<(&str, bool)> {
    let (bytes, mut parts, mut start, mut at) = (template.as_bytes(), Vec::new(), 0, 0);
    // The braces and the quotes that are open.
    let mut open: Vec<u8> = Vec::new();
    while at < bytes.len() {
        let is_in_text = open.last() != Some(&b'{');
        at += match &bytes[at..] {
            [b'\\', ..] if is_in_text && (has_escapes || !open.is_empty()) => 2,
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] if is_in_text => 3,
            [b'$' | b'%', b'{', ..] if is_in_text => {
                if open.is_empty() {
                    parts.push((&template[start..at], false));
                    start = at;
                }
                open.push(b'{');
                2
            }
            [b'"', ..] if is_in_text => {
                open.pop();
                1
            }
            [byte @ (b'"' | b'{'), ..] if !is_in_text => {
                open.push(*byte);
                1
            }
            [b'}', ..] if !is_in_text => {
                open.pop();
                if open.is_empty() {
                    parts.push((&template[start..=at], true));
                    start = at + 1;
                }
                1
            }
            _ => 1,
        };
    }
    parts.push((&template[start..], !open.is_empty()));
    parts.retain(|(part, _)| !part.is_empty());
    parts
}

/// The string in HCL that means the same template.
pub fn quoted_template(template: &str) -> String {
    let mut text = String::from('"');
    for (part, is_code) in parts(template, false) {
        for character in part.chars() {
            match character {
                _ if is_code => text.push(character),
                '"' | '\\' | '\n' | '\r' | '\t' => text.extend(character.escape_default()),
                _ if character.is_control() => text += &format!("\\u{:04x}", u32::from(character)),
                _ => text.push(character),
            }
        }
    }
    text + "\""
}

/// The reverse, of what stands between the quotes.
pub fn unquoted_template(inside: &str) -> Option<String> {
    let mut template = String::new();
    for (part, is_code) in parts(inside, true) {
        // JSON has all of HCL's escapes but `\U`.
        template += &if is_code { part.to_owned() } else { serde_json::from_str(&format!("\"{part}\"")).ok()? };
    }
    Some(template)
}
