//! A file, and the blocks at its top level.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::comments::{Separator, ends_heredoc};
use super::value::{Leaf, Origin, Site};
use super::variables::modern_name;
use super::{REQUIRED_VERSION, Scope};
use crate::codebase::schema::{Body, Schema};
use crate::codebase::{Address, Field, Fields, Type, gives_variables};
use crate::finding::code;
use crate::hcl::legacy::Member;
use crate::hcl::{Span, indent_unit, is_identifier, lay_out, quoted};

impl<'a> Scope<'a> {
    /// Blocks that need no change keep their bytes. The others are laid out anew.
    pub fn whole_file(self) -> String {
        let document = self.file.document;
        let Some(file) = &document.legacy else { return document.text.clone() };
        let unit = indent_unit(&document.text);
        let finished = |text: String, span: &Span| {
            let (text, source) = (text.replace("\r\n", "\n"), self.source(span));
            let squeezed = |text: &str| text.replace("\r\n", "\n").replace([' ', '\t'], "");
            let is_same =
                text == source.replace("\r\n", "\n") || (squeezed(&text) == squeezed(source) && !text.contains("<<"));
            if is_same { source.to_owned() } else { lay_out(&text, &unit).replace('\n', document.newline()) }
        };
        let text = if gives_variables(self.file.path) {
            finished(self.variable_file(&file.span), &file.span)
        } else {
            let blocks =
                file.members().iter().map(|block| (block.span.clone(), finished(self.top_level(block), &block.span)));
            self.between_gaps(&file.span, &blocks.collect::<Vec<(Span, String)>>(), Separator::Line)
        };
        // A heredoc's marker needs a line end after it.
        let end = if ends_heredoc(&text) { document.newline() } else { "" };
        format!("{}{text}{end}", &document.text[..file.span.start])
    }

    fn top_level(self, block: &'a Member) -> String {
        let (kind, settings) = (block.name(), block.value.members());
        let mut labels: Vec<String> = block.labels.iter().map(|label| label.name.clone()).collect();
        if block.has_equals {
            self.note_only_0_11_accepts_this();
        }
        let body = match (kind, labels.len()) {
            ("variable", 1) => {
                labels[0] = modern_name(&labels[0]);
                self.variable_body(block)
            }
            ("locals", 0) => match self.braces(&block.value, |local| self.local_item(local, settings)) {
                body if !settings.is_empty() && body[1..body.len() - 1].trim().is_empty() => {
                    return self.under_comments(block, String::new());
                }
                body => body,
            },
            ("output", 1) => {
                labels[0] = self.output_name(block);
                self.output_body(block)
            }
            ("module", 1) => self.braces(&block.value, |member| self.call_item(&labels[0], member, settings)),
            ("terraform", 0) => self.braces(&block.value, |member| self.constant().setting(member, settings)),
            ("provider", 1) | ("resource" | "data", 2) => {
                let scope = Self { owner: Some(block), ..self };
                scope.block_body(&block.value, Some(&scope.with_meta_arguments(block)))
            }
            _ => {
                let message = format!("{} has no modern form.", self.shown(&block.span));
                self.manual(&block.span, message, "Write it as today's Terraform documents it.");
                return self.source(&block.span).to_owned();
            }
        };
        if let Some(name) = labels.last().filter(|name| !is_identifier(name)) {
            let message = format!("The name {} is not allowed any more.", code(name));
            let remedy = "While still on 0.11, rename it, and move its state with `terraform state mv`.";
            self.manual(&block.span, message, remedy);
        }
        let labels: String = labels.iter().map(|label| format!(" {}", quoted(label))).collect();
        self.under_comments(block, format!("{kind}{labels} {body}"))
    }

    fn local_item(self, local: &'a Member, siblings: &'a [Member]) -> String {
        let key = (self.module.dir.to_owned(), local.name().to_owned());
        if self.converter.settled.inlined.contains(&key) && !self.converter.settled.read.contains(&key) {
            let message = format!("{} is deleted: its variants are now blocks.", code(format!("local.{}", key.1)));
            self.rewrote(&local.span, message);
            return String::new();
        }
        self.argument(local, siblings, &Type::Unknown)
    }

    /// No code could read an output with a space in its name, so none needs to follow.
    fn output_name(self, block: &Member) -> String {
        let old = &block.labels[0].name;
        let new = old.split_whitespace().collect::<Vec<&str>>().join("_");
        if new == *old
            || !is_identifier(&new)
            || self.declared_in(self.module, "output", &[new.as_str()]).next().is_some()
        {
            return old.clone();
        }
        self.note_only_0_11_accepts_this();
        let message = format!("The output {} becomes {}, since a name can have no spaces now.", code(old), code(&new));
        self.review(&block.span, message, "Rename it in scripts that run `terraform output`.");
        new
    }

    fn output_body(self, block: &'a Member) -> String {
        let settings = block.value.members();
        self.braces(&block.value, |member| match member.name() {
            "value" => self.output_value(block, member),
            "sensitive" => self.argument(member, settings, &Type::Bool),
            _ => self.constant().argument(member, settings, &Type::Unknown),
        })
    }

    fn output_value(self, output: &'a Member, member: &'a Member) -> String {
        let (settings, saw_secret) = (output.value.members(), &self.converter.round.saw_secret);
        saw_secret.set(false);
        let Some(value) = self.value_of(member, settings, &Type::Unknown) else {
            return self.leftover(member, settings);
        };
        let text = self.assignment(member, "value", &value.standalone());
        if self.module.has_caller() {
            return text;
        }
        // A boolean that stands in the output itself reached the state as one.
        let is_own = |(path, offset): &Site| path == self.file.path && member.span.contains(offset);
        let is_from_elsewhere =
            |leaf: &Leaf| leaf.origin == Origin::BareBool && !leaf.site.as_ref().is_some_and(is_own);
        self.quote_at_source(&value.value, is_from_elsewhere);
        self.check_rounding(&value);
        if !saw_secret.get() || output.value.member("sensitive").is_some() {
            return text;
        }
        self.rewrote(&member.span, "This output is marked `sensitive`, as one with a secret now must be.".to_owned());
        format!("sensitive = true\n{text}")
    }

    fn call_item(self, call: &str, member: &'a Member, siblings: &'a [Member]) -> String {
        let (name, callee) = (member.name(), self.module.callee(call));
        let is_bare_path = |path: &&str| !path.starts_with("./") && !path.starts_with("../") && callee.is_some();
        if name == "source"
            && let Some(path) = member.value.verbatim().filter(is_bare_path)
        {
            self.note_only_0_11_accepts_this();
            let path = if path.bytes().all(|byte| byte == b'.') { format!("{path}/") } else { format!("./{path}") };
            return self.assignment(member, name, &quoted(&path));
        }
        if ["source", "version", "providers"].contains(&name) {
            return self.constant().argument(member, siblings, &Type::Unknown);
        }
        let Some(callee) = callee else {
            if modern_name(name) != name {
                let message =
                    format!("{} was an input of the module, and now means something else or nothing.", code(name));
                let remedy =
                    "Move to a release of the module for today's Terraform, and use the name that it has there.";
                self.manual(&member.span, message, remedy);
            }
            return self.argument(member, siblings, &Type::Unknown);
        };
        match self.value_of(member, siblings, &self.type_of_input(callee, name)) {
            Some(value) => self.assignment(member, &modern_name(name), &value.standalone()),
            None => self.leftover(member, siblings),
        }
    }

    /// In a `terraform` block.
    fn setting(self, member: &'a Member, siblings: &'a [Member]) -> String {
        let is_repeat = |other: &Member| other.name() == member.name() && other.span.start > member.span.start;
        match (member.name(), &member.labels[..]) {
            ("required_version", _) if siblings.iter().any(is_repeat) => self.comments_in(&member.span),
            ("required_version", _) => {
                self.comments_in(&member.span) + &format!("required_version = {}", quoted(REQUIRED_VERSION))
            }
            ("backend", [kind]) => {
                let settings = member.value.members().iter();
                let mut fields: Fields = settings.map(|it| (it.name().to_owned(), Field::default())).collect();
                fields.insert("workspaces".to_owned(), Field::block(Fields::new()));
                let body = self.block_body(&member.value, Some(&fields));
                self.under_comments(member, format!("backend {} {body}", quoted(&kind.name)))
            }
            _ => self.argument(member, siblings, &Type::Unknown),
        }
    }

    /// What the schema says of a provider, resource or data block, to those who read it.
    pub fn fields(self, block: &Member) -> Option<Rc<Fields>> {
        let name = &block.labels.first()?.name;
        let read = || {
            if name == "terraform_remote_state" {
                let map = || Field::of(Type::Map(Box::default()));
                return Some(Rc::new(Fields::from([("config".to_owned(), map()), ("defaults".to_owned(), map())])));
            }
            Some(Rc::new(schema_of(self.converter.knowledge.schemas, block)?.fields()))
        };
        self.converter.fields.borrow_mut().entry(format!("{}.{name}", block.name())).or_insert_with(read).clone()
    }

    /// Those of the release that the code was written for.
    pub fn old_fields(self, block: &Member) -> Option<Fields> {
        schema_of(self.converter.knowledge.old_schemas, block).map(Body::fields)
    }

    /// An argument's value meant what the old release made of it.
    fn arguments(self, block: &Member) -> Fields {
        let knowledge = self.converter.knowledge;
        match (schema_of(knowledge.schemas, block), schema_of(knowledge.old_schemas, block)) {
            (Some(new), Some(old)) => new.fields_written_for(old),
            (None, Some(old)) => old.fields(),
            (_, None) => self.fields(block).as_deref().cloned().unwrap_or_default(),
        }
    }

    fn with_meta_arguments(self, block: &Member) -> Fields {
        let mut fields = self.arguments(block);
        let named = |entries: &[(&str, Field)]| {
            entries.iter().map(|(name, field)| ((*name).to_owned(), field.clone())).collect::<Fields>()
        };
        let (text, flag) = (Field::of(Type::Text), Field::of(Type::Bool));
        let connection =
            ("connection", Field::block(named(&[("port", Field::of(Type::Number)), ("agent", flag.clone())])));
        let lifecycle = Field::block(named(&[("create_before_destroy", flag.clone()), ("prevent_destroy", flag)]));
        let provisioner = Field::block(named(&[
            connection.clone(),
            ("environment", Field::of(Type::Map(Box::new(Type::Text)))),
            ("inline", Field::of(Type::List(Box::new(Type::Text)))),
            ("command", text),
        ]));
        if block.name() != "provider" {
            let count = ("count", Field::of(Type::Number));
            fields.extend(named(&[count, ("lifecycle", lifecycle), ("provisioner", provisioner), connection]));
        }
        fields
    }
}

fn schema_of<'s>(schemas: &'s BTreeMap<Address, Schema>, block: &Member) -> Option<&'s Body> {
    let name = &block.labels.first()?.name;
    let mut own = schemas.iter().filter(|(provider, _)| block.name() != "provider" || provider.name == *name);
    own.find_map(|(_, schema)| schema.of(block.name(), name))
}
