//! Writes a JSON file as the HCL that means the same.

use std::sync::Arc;

use jsonc_parser::ast::{Object, ObjectProp, Value};
use jsonc_parser::common::Ranged;

use super::node::{HIDDEN, Node};
use super::patch::{parse, patched};
use super::syntax::{NESTED, Strings, label_count, parts, quoted_template, strings_of};
use super::{Reason, Shapes};
use crate::codebase::{File, file_name, parse_json};
use crate::finding::code;
use crate::hcl::{Document, is_identifier, quoted};
use crate::rewrite::ops::convert::{Conversion, Shape};
use crate::rewrite::paths::child;

const COMMENT: &str = "//";
const UNUSUAL: &str = "regrade cannot read the file as it reads HCL";

pub struct View<'a> {
    pub json: File<'a>,
    /// It is an override file if the JSON file is one.
    pub path: String,
    pub document: Arc<Document>,
    /// For each of its lines, the one in the JSON file.
    lines: Vec<usize>,
}

struct Writer<'w, 'r> {
    json: &'w Document,
    shapes_of: &'w dyn Fn(&str, &str) -> Shapes<'r>,
    is_old: bool,
    text: String,
    lines: Vec<usize>,
}

/// Where in a provider's block a body lies.
type Inside<'s, 'r> = Option<(&'s Shapes<'r>, &'s [String])>;

impl<'a> View<'a> {
    /// `shapes_of` takes a block's kind and its first label. `is_old` says that the code is known to predate the rules.
    pub fn of<'r>(json: File<'a>, shapes_of: &dyn Fn(&str, &str) -> Shapes<'r>, is_old: bool) -> Result<Self, Reason> {
        let plain = without_bom(&json.document.text);
        let root = parse(&plain).ok_or(UNUSUAL)?;
        let mut writer = Writer { json: json.document, shapes_of, is_old, text: String::new(), lines: Vec::new() };
        for object in objects(&root).ok_or(UNUSUAL)? {
            // CDKTF says there which stack it made the file from.
            if object.get_object(COMMENT).is_some_and(|comment| comment.get("metadata").is_some()) {
                return Err("the file is generated, so the change belongs in the program that writes it".to_owned());
            }
            writer.body("", object, None, 0)?;
        }
        let document = Arc::new(Document::parse(writer.text).map_err(|_| UNUSUAL)?);
        let path = format!("{}_{}", json.path, file_name(json.path).trim_end_matches(".json"));
        Ok(Self { json, path, document, lines: writer.lines })
    }

    pub fn line_in_json(&self, line: usize) -> usize {
        self.lines.get(line.saturating_sub(1)).copied().unwrap_or(1)
    }

    /// The JSON file with the changes that made `edited` of the view.
    pub fn written_back(&self, edited: &Document) -> Result<Document, Reason> {
        let text = &self.json.document.text;
        let patched = patched(text, &without_bom(text), &Node::of_file(&self.document), &Node::of_file(edited));
        patched.and_then(|text| parse_json(text).ok()).ok_or("the result cannot be written in this file's JSON".into())
    }
}

/// Of the same length.
fn without_bom(text: &str) -> String {
    text.strip_prefix('\u{feff}').map_or_else(|| text.to_owned(), |rest| format!("   {rest}"))
}

/// Wherever an object is expected, a list of objects will do.
fn objects<'v, 'j>(value: &'v Value<'j>) -> Option<Vec<&'v Object<'j>>> {
    match value {
        Value::Array(array) => array.elements.iter().map(Value::as_object).collect(),
        _ => Some(vec![value.as_object()?]),
    }
}

impl<'r> Writer<'_, 'r> {
    fn body(&mut self, holder: &str, object: &Object, inside: Inside<'_, 'r>, depth: usize) -> Result<(), Reason> {
        for property in object.properties.iter().filter(|property| property.name.as_str() != COMMENT) {
            let name = property.name.as_str();
            if !is_identifier(name) || name.ends_with(HIDDEN) {
                return Err(UNUSUAL.to_owned());
            }
            match (label_count(holder, name), inside) {
                (Some(_), _) if property.value.as_null_keyword().is_some() => {}
                (Some(count), _) => {
                    self.blocks(name, Vec::new(), count, property, inside.filter(|_| name == "content"), depth)?
                }
                (None, Some((shapes, within))) if holder != "dynamic" => {
                    self.member(holder, object, property, (shapes, within), depth)?
                }
                _ if holder.is_empty() => return Err(UNUSUAL.to_owned()),
                _ => self.argument(name, property, strings_of(holder, name), depth),
            }
        }
        Ok(())
    }

    /// One that belongs to the provider.
    fn member(
        &mut self,
        holder: &str,
        object: &Object,
        property: &ObjectProp,
        (shapes, within): (&Shapes<'r>, &[String]),
        depth: usize,
    ) -> Result<(), Reason> {
        let (name, found) = (property.name.as_str(), objects(&property.value));
        let (path, may_be_blocks) = (child(within, name), found.as_ref().is_some_and(|found| !found.is_empty()));
        let conversion = shapes.converted.get(&path);
        if name == "dynamic" && may_be_blocks {
            return self.blocks(name, Vec::new(), 1, property, Some((shapes, within)), depth);
        } else if found.is_some()
            && conversion.is_some_and(|it| fits_both(object, it))
            && !(self.is_old && may_be_blocks)
        {
            // Either spelling in HCL would be taken for a sign of the release that the code was written for.
            self.argument(&format!("{name}{HIDDEN}"), property, Strings::Templates, depth);
            return Ok(());
        }
        let has_dynamic = found.iter().flatten().any(|it| it.get_object("dynamic").is_some());
        if may_be_blocks && (conversion.is_some() || has_dynamic || shapes.blocks.contains(&path)) {
            return self.blocks(name, Vec::new(), 0, property, Some((shapes, &path)), depth);
        } else if may_be_blocks && shapes.read.contains(&path) {
            return Err(format!("JSON does not show whether {} is a block or a map", code(path.join("."))));
        }
        self.argument(name, property, strings_of(holder, name), depth);
        Ok(())
    }

    /// The value of `holder` has `missing` more levels of labels, and then the bodies.
    fn blocks(
        &mut self,
        kind: &str,
        labels: Vec<String>,
        missing: usize,
        holder: &ObjectProp,
        inside: Inside<'_, 'r>,
        depth: usize,
    ) -> Result<(), Reason> {
        for object in objects(&holder.value).ok_or(UNUSUAL)? {
            if missing > 0 {
                for property in object.properties.iter().filter(|property| property.name.as_str() != COMMENT) {
                    let labels = child(&labels, property.name.as_str());
                    self.blocks(kind, labels, missing - 1, property, inside, depth)?;
                }
                continue;
            }
            let header: String = labels.iter().map(|label| format!(" {}", quoted(label))).collect();
            let start = if holder.value.as_array().is_some() { object.start() } else { holder.start() };
            self.line(depth, &format!("{kind}{header} {{"), start);
            match inside {
                None if ["provider", "resource", "data", "ephemeral"].contains(&kind) => {
                    self.body(kind, object, Some((&(self.shapes_of)(kind, &labels[0]), &[])), depth + 1)?
                }
                Some((shapes, within)) if kind == "dynamic" => {
                    self.body(kind, object, Some((shapes, &child(within, &labels[0]))), depth + 1)?
                }
                Some(_) => self.body(NESTED, object, inside, depth + 1)?,
                None => self.body(kind, object, None, depth + 1)?,
            }
            self.line(depth, "}", object.end() - 1);
        }
        Ok(())
    }

    fn argument(&mut self, name: &str, property: &ObjectProp, strings: Strings, depth: usize) {
        self.value(&format!("{name} = "), &property.value, "", strings, depth);
    }

    /// Each member of a collection has a line to itself, so that findings point at the right one.
    fn value(&mut self, before: &str, value: &Value, after: &str, strings: Strings, depth: usize) {
        let text = match value {
            Value::Object(object) if !object.properties.is_empty() => {
                self.line(depth, &format!("{before}{{"), object.start());
                for property in &object.properties {
                    let key = match (property.name.as_str(), strings) {
                        (key, Strings::Templates) => quoted_template(key),
                        (key, _) => string(key, strings),
                    };
                    self.value(&format!("{key} = "), &property.value, "", strings, depth + 1);
                }
                return self.line(depth, &format!("}}{after}"), object.end() - 1);
            }
            Value::Array(array) if !array.elements.is_empty() => {
                self.line(depth, &format!("{before}["), array.start());
                for element in &array.elements {
                    self.value("", element, ",", strings, depth + 1);
                }
                return self.line(depth, &format!("]{after}"), array.end() - 1);
            }
            Value::Object(_) => "{}".to_owned(),
            Value::Array(_) => "[]".to_owned(),
            Value::StringLit(text) => string(&text.value, strings),
            _ => self.json.source(&(value.start()..value.end())).to_owned(),
        };
        self.line(depth, &format!("{before}{text}{after}"), value.start());
    }

    /// `offset` is where it comes from in the JSON.
    fn line(&mut self, depth: usize, text: &str, offset: usize) {
        self.text += &format!("{}{text}\n", "  ".repeat(depth));
        self.lines.extend(text.split('\n').map(|_| self.json.line_of(offset)));
    }
}

fn string(text: &str, strings: Strings) -> String {
    match (strings, &parts(text, false)[..]) {
        (Strings::Literals, _) => quoted(text),
        (Strings::Expressions, _) => text.to_owned(),
        (Strings::Templates, [(only, true)])
            if let Some(inner) = only.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'))
                && !inner.contains(['\n', '~', '#']) =>
        {
            inner.trim().to_owned()
        }
        (Strings::Templates, _) => quoted_template(text),
    }
}

/// Whether the blocks in `holder` are spelt as the attribute that they become.
fn fits_both(holder: &Object, conversion: &Conversion) -> bool {
    let dynamic = holder.get("dynamic").and_then(|dynamic| objects(&dynamic.value)).unwrap_or_default();
    if dynamic.iter().any(|it| it.get(&conversion.block).is_some()) {
        return false;
    }
    let Some(ObjectProp { value, .. }) = holder.get(&conversion.block) else { return true };
    let Some(found) = objects(value) else { return true };
    let has_shape = match conversion.shape {
        Shape::Object => value.as_object().is_some(),
        Shape::List => value.as_array().is_some(),
        Shape::Map(_) => false,
    };
    has_shape
        && conversion.attribute == conversion.block
        && found.iter().all(|object| conversion.nested.iter().all(|nested| fits_both(object, nested)))
}
