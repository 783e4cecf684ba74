//! Whether the id that an expression gives has its prefix yet.

use semver::Version;

use crate::codebase::{File, Module};
use crate::hcl::{Expr, ExprKind, Step};
use crate::rewrite::references::{MAX_DEPTH, sources};

/// They answer with the outputs of code that is upgraded at another time.
const OTHER_STATES: [&str; 2] = ["terraform_remote_state", "tfe_outputs"];

/// What a rule says about an id.
#[derive(Debug)]
pub struct Id {
    pub prefix: String,
    /// The types whose `id` has the new form.
    pub of: Vec<String>,
    /// Their output with the old form.
    pub bare_output: Option<String>,
    /// The release from which the old argument took either form.
    pub took_both: Option<Version>,
    pub may_be_null: bool,
    /// The old and the new text between the two parts of an id.
    pub separator: Option<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Bare,
    Prefixed,
    Either,
}

impl Form {
    /// Of a value that may be any of these. `None` if there are none.
    pub fn of_any(forms: impl IntoIterator<Item = Self>) -> Option<Self> {
        forms.into_iter().reduce(|one, other| if one == other { one } else { Self::Either })
    }
}

/// Follows locals, and the variables and outputs of local modules.
pub struct Forms<'a> {
    pub id: &'a Id,
    /// The form of a value that the code does not show.
    pub unseen: Form,
    /// The form of a resource's `id` that is read outside the argument, once other rules have updated that reader.
    pub elsewhere: Form,
}

impl Forms<'_> {
    /// `source` is one of an expression's [`sources`].
    pub fn of(&self, module: Module, file: File, source: &Expr, depth: usize) -> Form {
        if let ExprKind::Text(_) | ExprKind::Template(_) = source.kind {
            return self.of_string(file, source);
        }
        let Some((root, steps)) = source.as_reference() else { return self.unseen };
        let names: Vec<&str> = steps.iter().filter_map(Step::attribute).collect();
        let is_whole = steps.last().is_some_and(|step| step.attribute().is_some());
        let definitions: Vec<(Module, File, &Expr)> = match (root, &names[..]) {
            _ if depth == MAX_DEPTH => return Form::Either,
            ("local", [name]) if is_whole => Vec::from_iter(module.local(name).map(|(file, it)| (module, file, it))),
            ("var", [name]) if is_whole => arguments(module, name),
            ("module", [call, rest @ ..]) => match (module.callee(call), rest) {
                (None, _) => return Form::Either,
                (Some(callee), [output]) if is_whole => {
                    let outputs = callee.declared_as("output", &[output]).iter();
                    outputs.filter_map(|(file, block)| Some((callee, *file, block.body.value("value")?))).collect()
                }
                _ => Vec::new(),
            },
            ("data", [kind, ..]) if OTHER_STATES.contains(kind) => return Form::Either,
            ("data", [kind, _, output]) => return self.of_output(kind, output),
            (kind, [label, output]) if !module.declared_as("resource", &[kind, label]).is_empty() => {
                return self.of_output(kind, output);
            }
            _ => Vec::new(),
        };
        let mut forms = Vec::new();
        for (module, file, value) in definitions {
            forms.extend(sources(value).into_iter().map(|source| self.of(module, file, source, depth + 1)));
        }
        Form::of_any(forms).unwrap_or(self.unseen)
    }

    fn of_string(&self, file: File, string: &Expr) -> Form {
        let text = file.source(&string.span).trim_start_matches('"');
        let has_old_separator = self.id.separator.as_ref().is_some_and(|(old, _)| text.contains(old));
        if text.starts_with(&self.id.prefix) {
            Form::Prefixed
        } else if string.as_text().is_some() || has_old_separator {
            Form::Bare
        } else {
            self.unseen
        }
    }

    fn of_output(&self, kind: &str, output: &str) -> Form {
        if output == "id" && self.id.of.iter().any(|it| it == kind) {
            self.elsewhere
        } else if self.id.bare_output.as_deref() == Some(output) {
            Form::Bare
        } else {
            self.unseen
        }
    }
}

/// What the calls give a variable. Nothing, unless the repository shows all of that.
fn arguments<'a>(module: Module<'a>, variable: &str) -> Vec<(Module<'a>, File<'a>, &'a Expr)> {
    if module.is_root() || module.has_unread_caller() {
        return Vec::new();
    }
    let declared = module.declared_as("variable", &[variable]).last();
    let default = declared.and_then(|(file, block)| Some((module, *file, block.body.value("default")?)));
    let mut found = Vec::new();
    for (caller, file, call) in module.calls_to_it() {
        found.extend(call.body.value(variable).map(|value| (caller, file, value)).or(default));
    }
    found
}
