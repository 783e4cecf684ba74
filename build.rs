//! Writes the index of the built-in rule packs, which `src/rewrite/rules/index.rs` describes.

#[path = "src/hcl/tokens.rs"]
#[allow(dead_code)]
mod tokens;

use std::path::Path;
use std::{env, fs, io};

use tokens::{Kind, tokenize};

type Span = std::ops::Range<usize>;

/// What tells whether a rule is due.
const HEAD: [&str; 8] = ["provider_block", "resource", "data", "ephemeral", "stage", "since", "until", "required_from"];

fn main() -> io::Result<()> {
    // Cargo would not otherwise notice a new file in these folders, which are compiled in.
    println!("cargo::rerun-if-changed=rules");
    println!("cargo::rerun-if-changed=migrations");
    let mut files = Vec::new();
    for folder in fs::read_dir("rules")? {
        for file in fs::read_dir(folder?.path()).into_iter().flatten() {
            let path = file?.path();
            if path.extension().is_some_and(|extension| extension == "hcl") {
                let name: &Path = path.strip_prefix("rules").map_err(io::Error::other)?;
                files.push(format!("({name:?}, &[\n{}]),\n", entries(&fs::read_to_string(&path)?)));
            }
        }
    }
    files.sort();
    let folder = env::var("OUT_DIR").map_err(io::Error::other)?;
    fs::write(Path::new(&folder).join("pack_index.rs"), format!("&[\n{}]\n", files.concat()))
}

/// The Rust for each `rule` and `harmless` block.
fn entries(text: &str) -> String {
    let (mut all, mut depth) = (String::new(), 0);
    // The words outside all brackets since the item began, and each key of its body with the words of its value.
    let (mut start, mut header, mut keys) = (0, Vec::new(), Vec::<(&str, Vec<&str>)>::new());
    let mut awaits_key = true;
    for token in tokenize(text) {
        let word = &text[token.span.clone()];
        match (token.kind, depth, keys.last_mut()) {
            (Kind::Word | Kind::Text, 0, _) => {
                if header.is_empty() {
                    start = token.span.start;
                }
                header.push(word);
            }
            (Kind::Word, 1, _) if awaits_key => {
                keys.push((word, Vec::new()));
                awaits_key = false;
            }
            (Kind::Word | Kind::Text, _, Some((_, values))) => values.push(word),
            (Kind::Newline, 0, _) => (header, keys, awaits_key) = (Vec::new(), Vec::new(), true),
            (Kind::Newline, 1, _) => awaits_key = true,
            (Kind::Open, ..) => depth += 1,
            (Kind::Close, ..) => depth -= 1,
            _ => {}
        }
        if let (Kind::Close, 0, [kind @ ("rule" | "harmless"), label]) = (token.kind, depth, &header[..]) {
            let head = keys.iter().filter(|(key, _)| HEAD.contains(key));
            let head: String = head.map(|(key, values)| format!("({key:?}, &{values:?}),")).collect();
            let span = start..token.span.end;
            all += &format!("Entry {{ kind: {kind:?}, label: {label:?}, span: {span:?}, head: &[{head}] }},\n");
        }
    }
    all
}
