//! Calls to the functions of 0.11.

use std::collections::BTreeMap;

use super::Scope;
use super::coercion::{Hil, Written, any_of};
use super::comments::object_key;
use super::operators::number;
use super::value::{Form, Kind, Leaf, Origin, Value};
use crate::finding::code;
use crate::hcl::legacy::{NodeKind, Part, Term, TermKind};
use crate::hcl::{Span, quoted};

/// These read a file's bytes, where `file` now insists on UTF-8.
const OF_FILES: [(&str, &str); 7] = [
    ("base64encode", "filebase64"),
    ("base64sha256", "filebase64sha256"),
    ("base64sha512", "filebase64sha512"),
    ("md5", "filemd5"),
    ("sha1", "filesha1"),
    ("sha256", "filesha256"),
    ("sha512", "filesha512"),
];

impl<'a> Scope<'a> {
    /// `caller` is the function that this call is the first argument of.
    pub fn call(self, function: &str, terms: &'a [Term], span: &Span, caller: Option<&str>) -> Written {
        if let ([only], Some((_, of_file))) = (terms, OF_FILES.iter().find(|(name, _)| *name == function))
            && let TermKind::Call(inner, path) = &only.bare().kind
            && inner == "file"
        {
            return self.call(of_file, path, span, None);
        }
        let argument = |(position, term): (usize, &'a Term)| match &term.kind {
            TermKind::Call(inner, terms) if position == 0 => self.call(inner, terms, &term.span, Some(function)),
            _ => self.term(term),
        };
        let arguments = terms.iter().enumerate().map(argument).enumerate();
        let mut arguments: Vec<Written> =
            arguments.map(|(position, argument)| self.parameter(function, position, argument)).collect();
        if ["compact", "join", "sort"].contains(&function) && terms.iter().any(|term| self.is_spliced_local(term)) {
            self.note_only_0_11_accepts_this();
        }
        if function.starts_with("format") {
            self.check_verbs(function, &mut arguments, span);
        }
        let starts = terms.iter().map(|term| term.span.start).chain([span.end]);
        let ends = [span.start].into_iter().chain(terms.iter().map(|term| term.span.end));
        let is_tall = ends.zip(starts).any(|(end, start)| self.source(&(end..start)).contains('\n'));
        let texts = arguments.iter().map(|argument| argument.text.clone());
        let text = match function {
            "map" => return self.map(&arguments, is_tall, span),
            "list" => enclosed("[", texts, "]", is_tall),
            _ => enclosed(&format!("{function}("), texts, ")", is_tall),
        };

        let (value, old) = result(function, &arguments);
        let written = Written::new(text, value, old, span);
        // With nothing but empty arguments, these gave an empty result, and now fail. `element` failed on that too.
        let is_filled = |term: &Term| match &term.bare().kind {
            TermKind::Call(name, items) => name == "list" && !items.is_empty(),
            TermKind::Text(parts) => parts.iter().any(|part| matches!(part, Part::Literal(..))),
            kind => matches!(kind, TermKind::Number(_) | TermKind::Bool(_)),
        };
        match function {
            _ if terms.iter().any(is_filled) => written,
            "coalesce" => Written {
                text: format!("try({}, \"\")", written.text),
                value: written.value.or(Leaf::literal(Kind::Text, "").into()),
                ..written
            },
            "coalescelist" if caller != Some("element") => {
                Written { text: format!("try({}, [])", written.text), ..written }
            }
            _ => written,
        }
    }

    /// Whether it names a local such as `["${var.list}"]`, which is a list of strings only to 0.11.
    fn is_spliced_local(self, term: &Term) -> bool {
        let TermKind::Reference(name) = &term.bare().kind else { return false };
        let Some((scope, _, local)) = name.strip_prefix("local.").and_then(|name| self.local(name)) else {
            return false;
        };
        let NodeKind::List(items) = &local.value.kind else { return false };
        // Its own calls are not followed, since they may lead back here.
        let is_list = |term: &Term| match &term.bare().kind {
            TermKind::Call(function, _) => result(function, &[]).0.is_list(),
            TermKind::Reference(name) => scope.reference(name, None, &term.span).value.is_list(),
            _ => false,
        };
        items.iter().filter_map(|item| item.only_term()).any(is_list)
    }

    fn parameter(self, function: &str, position: usize, argument: Written) -> Written {
        let argument = self.in_order(function, argument);
        let takes_apart = ["basename", "dirname", "length", "md5", "replace", "sha1", "sha256", "split", "substr"]
            .contains(&function);
        if takes_apart && argument.value.has_origin(Origin::Path) {
            let (name, shown) = (code(function), self.shown(&argument.span));
            let message = format!("{name} works on {shown}, a path that was absolute and is now relative.");
            self.manual(&argument.span, message, "Wrap it in `abspath`, or drop the code that made it relative.");
        }
        match (function, position) {
            ("list", _) => self.store(argument),
            // `map` made "1" of any boolean, also of one that was worked out.
            ("map", _) if position % 2 == 1 && argument.old == Hil::Bool => self.store(self.as_bare_bool(argument)),
            ("map", _) if position % 2 == 1 => self.store(argument),
            ("cidrhost" | "chunklist" | "element", 1)
            | ("cidrsubnet" | "slice" | "substr", 1..)
            | ("indent" | "signum", 0) => {
                // `element` read its index in decimal.
                let wanted = if function == "element" && argument.old == Hil::Text { Hil::Float } else { Hil::Int };
                self.as_number(argument, wanted)
            }
            ("abs" | "ceil" | "floor" | "log" | "max" | "min" | "pow", _) => {
                if function == "ceil" || function == "floor" {
                    self.check_rounding(&argument);
                }
                self.as_number(argument, Hil::Float)
            }
            ("contains" | "index", 1) => self.as_string(argument),
            ("coalesce", _) if argument.value.has_leaf(|leaf| leaf.kind == Kind::Bool) => self.as_string(argument),
            ("contains" | "index" | "jsonencode", 0) => self.as_all_strings(function, argument),
            ("length" | "substr", 0) if !argument.value.may_be_collection() => self.as_bytes(function, argument),
            (
                "chunklist" | "coalesce" | "coalescelist" | "concat" | "element" | "flatten" | "keys" | "length"
                | "merge" | "slice" | "values",
                _,
            )
            | ("lookup", 0 | 2)
            | ("matchkeys", 0)
            | ("zipmap", 1) => argument,
            _ => {
                self.spell(&argument);
                argument
            }
        }
    }

    /// A set was a list in the order of the provider's hashes, and is now sorted.
    fn in_order(self, function: &str, argument: Written) -> Written {
        if !argument.value.has_set() || ["length", "contains", "sort", "list", "map"].contains(&function) {
            return argument;
        }
        let message = format!("{} is a set, whose order is not the one that 0.11 gave it.", self.shown(&argument.span));
        self.review(&argument.span, message, "If it can have several elements, check the result in the plan.");
        let value = argument.value.spliced().listed();
        argument.within("tolist", value)
    }

    fn as_bare_bool(self, argument: Written) -> Written {
        let span = &argument.span;
        if let Some(word) = &argument.literal {
            return Self::bare_bool(word == "true", span);
        }
        self.differs(span, format!("{} stays `\"1\"` or `\"0\"`, as `map` made it.", self.shown(span)));
        let value = Leaf { is_never_negative: true, ..Leaf::of(Kind::Text) };
        Written::stored(format!("({} ? \"1\" : \"0\")", argument.operand(1)), value, span)
    }

    fn as_all_strings(self, function: &str, argument: Written) -> Written {
        if !argument.value.may_be_collection() {
            return self.as_string(argument);
        }
        self.spell(&argument);
        self.quote_at_source(&argument.value, |leaf| leaf.kind != Kind::Text);
        let is_out_of_reach = |leaf: &Leaf| {
            leaf.site.is_none() && leaf.kind != Kind::Text && (function == "jsonencode" || leaf.kind != Kind::Unknown)
        };
        if argument.value.has_leaf(is_out_of_reach) {
            let message =
                format!("{} held only strings, and the types in it cannot be known now.", self.shown(&argument.span));
            let remedy = format!("If it has numbers or booleans, convert them with `tostring` for {}.", code(function));
            self.review(&argument.span, message, &remedy);
        }
        argument
    }

    /// 0.11 counted bytes, and later versions count characters.
    fn as_bytes(self, function: &str, argument: Written) -> Written {
        let mut literals = argument.value.leaves().into_iter().filter_map(|leaf| leaf.literal);
        if let Some(text) = literals.find(|text| !text.is_ascii()) {
            let (name, text) = (code(function), code(quoted(&text)));
            let message = format!("{name} counted the bytes of {text}, and now counts its characters.");
            self.manual(&argument.span, message, "Check the result in the plan.");
        }
        self.spell(&argument);
        let is_string = argument.value.known_leaves().iter().all(|leaf| leaf.kind == Kind::Text);
        if is_string || function == "substr" { argument } else { self.as_string(argument) }
    }

    /// 0.11 left the verbs of `format` and `formatlist` to Go. This goes by every pattern that is in sight.
    fn check_verbs(self, function: &str, arguments: &mut [Written], span: &Span) {
        let patterns =
            arguments.first().into_iter().flat_map(|first| first.value.leaves()).filter_map(|leaf| leaf.literal);
        for (verb, position) in patterns.collect::<Vec<String>>().iter().flat_map(|pattern| verbs(pattern)) {
            let Some(argument) = arguments.get_mut(position) else { continue };
            let suitable = match argument.old {
                Hil::Text => "sqv",
                Hil::Int => "bdovxX",
                Hil::Float => "eEfgGv",
                Hil::Bool => "tv",
            };
            let leaves = argument.value.leaves();
            let is_escaped_now = verb == 'q'
                && leaves.iter().filter_map(|leaf| leaf.literal.as_ref()).any(|text| text.contains(['<', '>', '&']));
            let may_be_number = leaves.iter().any(|leaf| matches!(leaf.kind, Kind::Number | Kind::Unknown));
            if !suitable.contains(verb) || is_escaped_now {
                let (name, shown) = (code(function), self.shown(&argument.span));
                let message = format!("In {name}, `%{verb}` writes {shown} in another way than 0.11 did.");
                let remedy = "Compare the text in the state with the plan. \
                    Where the verb did not suit the type, 0.11 wrote `%!` into it.";
                self.manual(span, message, remedy);
            } else if verb == 'v' && argument.old != Hil::Float && may_be_number {
                // `%v` now gives a large number an exponent.
                match argument.value.has_collection() {
                    true => self.quote_at_source(&argument.value, |leaf| leaf.kind == Kind::Number),
                    false if argument.value.has_unknown() && function == "formatlist" => {}
                    false => *argument = Written { old: argument.old, ..self.as_string(argument.clone()) },
                }
            }
        }
    }

    fn map(self, arguments: &[Written], is_tall: bool, span: &Span) -> Written {
        let (mut members, mut others, mut lines) = (BTreeMap::new(), Value::default(), Vec::new());
        for [key, value] in arguments.as_chunks().0 {
            match &key.literal {
                Some(name) => drop(members.insert(name.clone(), value.value.clone())),
                None => others = others.or(value.value.clone()),
            }
            lines.push(format!("{} = {}", object_key(key), value.standalone()));
        }
        let text = match (lines.is_empty(), is_tall) {
            (true, _) => "{}".to_owned(),
            (_, true) => format!("{{\n{}\n}}", lines.join("\n")),
            _ => format!("{{ {} }}", lines.join(", ")),
        };
        Written::stored(text, Form::Map(members, others), span)
    }
}

fn enclosed(open: &str, items: impl Iterator<Item = String>, close: &str, is_tall: bool) -> String {
    let items: Vec<String> = items.collect();
    if is_tall && !items.is_empty() {
        format!("{open}\n{},\n{close}", items.join(",\n"))
    } else {
        format!("{open}{}{close}", items.join(", "))
    }
}

fn result(function: &str, arguments: &[Written]) -> (Value, Hil) {
    let nth = |position: usize| arguments.get(position).map(|argument| argument.value.clone()).unwrap_or_default();
    let all = || any_of(arguments);
    let operands: Vec<&Written> = arguments.iter().collect();
    let is_never_negative = arguments.iter().all(|argument| argument.value.is_never_negative());
    let value = match function {
        "length" | "index" => return (Leaf::number(true).into(), Hil::Int),
        "ceil" | "floor" | "signum" => return (Leaf::number(is_never_negative).into(), Hil::Int),
        "abs" | "max" | "min" => return (number(is_never_negative || function == "abs", &operands).into(), Hil::Float),
        "pow" => return (Leaf { origin: Origin::Power, ..Leaf::number(is_never_negative) }.into(), Hil::Float),
        "log" => return (Leaf { origin: Origin::Rounded, ..Leaf::number(false) }.into(), Hil::Float),
        "contains" => return (Value::scalar(Kind::Bool), Hil::Bool),
        "list" => all().listed(),
        "coalesce" => all().as_scalar(),
        "element" => nth(0).element(None).as_scalar(),
        "lookup" => nth(0).element(arguments.get(1).and_then(|key| key.literal.as_deref())).or(nth(2)).as_scalar(),
        "concat" | "coalescelist" => all().element(None).listed(),
        "slice" | "values" | "matchkeys" => nth(0).element(None).listed(),
        "flatten" => nth(0).flattened().listed(),
        "chunklist" => nth(0).element(None).listed().listed(),
        "zipmap" => nth(1).element(None).mapped(),
        "merge" => {
            let as_map = |form| if form == Form::Unknown { Value::from(form).mapped() } else { Value::from(form) };
            all().0.into_iter().map(as_map).collect()
        }
        "compact" | "distinct" | "sort" => nth(0).element(None).as_scalar().stringified().listed(),
        "formatlist" | "keys" | "split" => Value::scalar(Kind::Text).listed(),
        "format" if all().has_origin(Origin::Path) => Leaf { origin: Origin::Path, ..Leaf::default() }.into(),
        "transpose" => Value::scalar(Kind::Text).listed().mapped(),
        _ => Value::scalar(Kind::Text),
    };
    (value, Hil::Text)
}

/// Each verb, with the position of its argument in the call.
fn verbs(pattern: &str) -> Vec<(char, usize)> {
    let pattern = pattern.replace("%%", "");
    let mut position = 0;
    let verb = |rest: &str| {
        let at = rest.find(|c: char| c.is_ascii_alphabetic())?;
        let index = rest[..at].split_once('[').and_then(|(_, index)| index.split_once(']')?.0.parse().ok());
        position = index.unwrap_or(position + 1);
        Some((rest[at..].chars().next()?, position))
    };
    pattern.split('%').skip(1).filter_map(verb).collect()
}
