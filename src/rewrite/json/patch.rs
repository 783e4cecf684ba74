//! Makes in a JSON text the changes that lie between two trees. What did not change keeps its bytes, and what is new
//! is laid out like its neighbours. `None` stands for a change that the text's own structure does not allow.

use jsonc_parser::ast::{Object, ObjectProp, Value};
use jsonc_parser::common::Ranged;

use super::node::Node;

const COMMENT_KEY: &str = "\"//\"";

struct Patcher<'t> {
    text: &'t str,
    newline: &'static str,
    /// One level of indentation.
    unit: &'t str,
    /// What follows a colon, or a comma within a line.
    space: &'static str,
}

pub fn parse(text: &str) -> Option<Value<'_>> {
    jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?.value
}

/// `plain` is `text` with blanks for its byte order mark, and `old` is its tree.
pub fn patched(text: &str, plain: &str, old: &Node, new: &Node) -> Option<String> {
    let root = parse(plain)?;
    let unit = text.lines().map(indentation).find(|indent| !indent.is_empty()).unwrap_or("  ");
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let patcher = Patcher { text, newline, unit, space: if text.contains("\": ") { " " } else { "" } };
    let result = format!("{}{}{}", &text[..root.start()], patcher.value(&root, old, new)?, &text[root.end()..]);
    (result.matches(COMMENT_KEY).count() == text.matches(COMMENT_KEY).count()).then_some(result)
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

impl<'t> Patcher<'t> {
    fn value(&self, value: &Value, old: &Node, new: &Node) -> Option<String> {
        let source = self.source(value);
        if old == new {
            return Some(source.to_owned());
        }
        let elements: Vec<&Value> = value.as_array().map_or(vec![value], |array| array.elements.iter().collect());
        match (old, new, &elements[..]) {
            // In a value, it would be a key like any other.
            (Node::Blocks(_), Node::List(_) | Node::Object(_), _) if source.contains(COMMENT_KEY) => None,
            (Node::Blocks(olds) | Node::List(olds), Node::Blocks(news) | Node::List(news), _)
                if olds.len() == news.len() && olds.len() == elements.len() =>
            {
                let parts = elements.iter().zip(olds.iter().zip(news)).map(|(it, (old, new))| self.value(it, old, new));
                let text = self.with_elements(value, &elements, parts.collect::<Option<_>>()?);
                Some(if matches!(new, Node::List(_)) && value.as_array().is_none() {
                    self.listed(value, &text)
                } else {
                    text
                })
            }
            (Node::Blocks(olds), Node::Object(_), [only]) if olds.len() == 1 => {
                let [inner, outer] = [only.start(), value.start()].map(|at| format!("\n{}", self.indent_at(at)));
                Some(self.value(only, &olds[0], new)?.replace(&inner, &outer))
            }
            (Node::Object(olds), Node::Object(news), [only]) => {
                Some(self.with_elements(value, &elements, vec![self.object(only.as_object()?, olds, news)?]))
            }
            (Node::Object(olds), Node::Object(news), _) => {
                Some(self.with_elements(value, &elements, self.objects(&elements, olds, news)?))
            }
            _ => self.written(new, self.is_spread(value).then(|| self.indent_at(value.start()))),
        }
    }

    /// Labels may be spread over a list of objects. Each new one joins the last.
    fn objects(&self, elements: &[&Value], olds: &[(String, Node)], news: &[(String, Node)]) -> Option<Vec<String>> {
        let (mut texts, mut count) = (Vec::new(), 0);
        for (index, element) in elements.iter().enumerate() {
            let object = element.as_object()?;
            let is_own = |(name, _): &&(String, Node)| {
                object.get(name).is_some() || (index + 1 == elements.len() && olds.iter().all(|(old, _)| old != name))
            };
            let [olds, news] = [olds, news].map(|all| Vec::from_iter(all.iter().filter(is_own).cloned()));
            count += olds.len();
            texts.push(self.object(object, &olds, &news)?);
        }
        (count == olds.len()).then_some(texts)
    }

    fn object(&self, object: &Object, olds: &[(String, Node)], news: &[(String, Node)]) -> Option<String> {
        let properties = &object.properties;
        let (Some(first), Some(last)) = (properties.first(), properties.last()) else {
            let indent = self.text.trim().contains('\n').then(|| self.indent_at(object.start()));
            return self.written(&Node::Object(news.to_vec()), indent);
        };
        let (opening, closing) =
            (&self.text[object.start() + 1..first.start()], &self.text[last.end()..object.end() - 1]);
        let find = |all: &[(String, Node)], name: &str| all.iter().position(|(other, _)| other == name);
        if news.iter().enumerate().any(|(at, (name, _))| find(news, name) != Some(at)) {
            return None;
        }
        let mut added: Vec<usize> = (0..news.len()).filter(|at| find(olds, &news[*at].0).is_none()).collect();
        // Each with its position among `news`, the text before it, and its own.
        let mut members: Vec<(Option<usize>, Option<&str>, String)> = Vec::new();
        for (index, property) in properties.iter().enumerate() {
            let name = property.name.as_str();
            let gap = index.checked_sub(1).map(|before| &self.text[properties[before].end()..property.start()]);
            let Some(was) = find(olds, name) else {
                // A comment, or an empty list of blocks.
                if find(news, name).is_none() {
                    members.push((None, gap, self.source(property).to_owned()));
                }
                continue;
            };
            let renamed = || {
                let same = added.iter().position(|at| news[*at].1 == olds[was].1);
                Some(added.remove(same.or(added.iter().position(|at| *at == was))?))
            };
            let Some(now) = find(news, name).or_else(renamed) else { continue };
            let is_repeated = properties.iter().filter(|other| other.name.as_str() == name).count() > 1;
            if is_repeated && olds[was] != news[now] {
                return None;
            }
            members.push((Some(now), gap, self.member(property, &olds[was].1, &news[now])?));
        }
        let indent = opening.contains('\n').then(|| self.indent_at(first.start()));
        for at in added {
            let after = members.iter().rposition(|(other, ..)| other.is_none_or(|other| other < at));
            members.insert(after.map_or(0, |it| it + 1), (Some(at), None, self.written_member(&news[at], indent)?));
        }
        let separator = indent.map_or(format!(",{}", self.space), |indent| format!(",{}{indent}", self.newline));
        let mut text = String::from('{');
        for (index, (_, gap, member)) in members.iter().enumerate() {
            text += if index == 0 { opening } else { gap.unwrap_or(&separator) };
            text += member;
        }
        Some(text + if members.is_empty() { "" } else { closing } + "}")
    }

    fn member(&self, property: &ObjectProp, old: &Node, (name, new): &(String, Node)) -> Option<String> {
        let (key, colon) = (self.source(&property.name), &self.text[property.name.end()..property.value.start()]);
        let key = if property.name.as_str() == name { key.to_owned() } else { serde_json::to_string(name).ok()? };
        Some(format!("{key}{colon}{}", self.value(&property.value, old, new)?))
    }

    /// `value`, with `texts` for its `elements`.
    fn with_elements(&self, value: &Value, elements: &[&Value], texts: Vec<String>) -> String {
        let (mut text, mut cursor) = (String::new(), value.start());
        for (element, new) in elements.iter().zip(texts) {
            text += &self.text[cursor..element.start()];
            text += &new;
            cursor = element.end();
        }
        text + &self.text[cursor..value.end()]
    }

    /// `text` takes the place of `value`, inside a list.
    fn listed(&self, value: &Value, text: &str) -> String {
        if !text.contains('\n') {
            return format!("[{text}]");
        }
        let (line, unit) = (format!("{}{}", self.newline, self.indent_at(value.start())), self.unit);
        format!("[{line}{unit}{}{line}]", text.replace('\n', &format!("\n{unit}")))
    }

    /// With no `indent`, on one line.
    fn written(&self, node: &Node, indent: Option<&str>) -> Option<String> {
        let is_flat = matches!(node, Node::List(items) if items.iter().all(|item| matches!(item, Node::Single(_))));
        let deeper = indent.filter(|_| !is_flat).map(|indent| format!("{indent}{}", self.unit));
        let inner = deeper.as_deref();
        let (open, parts, close): (_, Option<Vec<String>>, _) = match node {
            Node::Single(json) => return Some(json.clone()),
            Node::Unwritable(_) => return None,
            Node::Blocks(bodies) if bodies.len() == 1 => return self.written(&bodies[0], indent),
            Node::List(items) | Node::Blocks(items) => {
                ('[', items.iter().map(|it| self.written(it, inner)).collect(), ']')
            }
            Node::Object(members) => ('{', members.iter().map(|it| self.written_member(it, inner)).collect(), '}'),
        };
        let (parts, newline) = (parts?, self.newline);
        Some(match indent.zip(inner).filter(|_| !parts.is_empty()) {
            Some((outer, inner)) => {
                format!("{open}{newline}{inner}{}{newline}{outer}{close}", parts.join(&format!(",{newline}{inner}")))
            }
            None => format!("{open}{}{close}", parts.join(&format!(",{}", self.space))),
        })
    }

    fn written_member(&self, (name, node): &(String, Node), indent: Option<&str>) -> Option<String> {
        Some(format!("{}:{}{}", serde_json::to_string(name).ok()?, self.space, self.written(node, indent)?))
    }

    /// Whether it takes several lines, or ends one.
    fn is_spread(&self, value: &Value) -> bool {
        let rest = self.text[value.end()..].trim_start_matches([',', ' ', '\r']);
        self.source(value).contains('\n') || rest.starts_with('\n')
    }

    fn indent_at(&self, offset: usize) -> &'t str {
        indentation(&self.text[self.text[..offset].rfind('\n').map_or(0, |end| end + 1)..])
    }

    fn source(&self, node: &impl Ranged) -> &'t str {
        &self.text[node.start()..node.end()]
    }
}
