//! The edits that give one value the new form of an id.

use super::form::{Form, Forms, Id};
use crate::codebase::{File, Module, is_never_null};
use crate::hcl::{Expr, ExprKind, Span};
use crate::rewrite::operation::{Pass, WrittenFor};
use crate::rewrite::references::{Read, Subject, sources};
use crate::rewrite::template::{Declined, is_heredoc};

#[derive(Default)]
pub struct Conversion {
    pub edits: Vec<(Span, String)>,
    /// The code does not show that the value has the old form.
    pub is_unsure: bool,
}

impl Conversion {
    pub fn of(id: &Id, pass: &Pass, file: File, value: &Expr) -> Result<Self, Declined> {
        let (unseen, elsewhere) = match &id.took_both {
            Some(since) if pass.in_use.is_below(since) => (Form::Bare, Form::Prefixed),
            Some(_) => (Form::Either, Form::Prefixed),
            None if pass.written_for == WrittenFor::Old => (Form::Bare, Form::Bare),
            None => (Form::Either, Form::Either),
        };
        let converter = Converter {
            forms: Forms { id, unseen, elsewhere },
            module: pass.module,
            file,
            ids: readers(id, pass, "id"),
            bare_ids: id.bare_output.iter().flat_map(|output| readers(id, pass, output)).collect(),
        };
        let mut conversion = Self::default();
        converter.add(value, &mut conversion)?;
        Ok(conversion)
    }
}

fn readers<'a>(id: &Id, pass: &Pass<'a>, output: &str) -> Vec<Read<'a>> {
    let subjects = id.of.iter().flat_map(|kind| [Subject::Resource(kind.clone()), Subject::Data(kind.clone())]);
    subjects.flat_map(|subject| pass.readers(&subject, &[output.to_owned()])).collect()
}

/// It only adds text around what is there, so other rules can still update the references inside.
struct Converter<'a> {
    forms: Forms<'a>,
    module: Module<'a>,
    file: File<'a>,
    ids: Vec<Read<'a>>,
    bare_ids: Vec<Read<'a>>,
}

impl Converter<'_> {
    fn add(&self, value: &Expr, conversion: &mut Conversion) -> Result<(), Declined> {
        let inner = if let ExprKind::Wrapped(inner) = &value.kind { inner } else { value };
        if let ExprKind::Conditional(parts) = &inner.kind {
            return parts[1..].iter().try_for_each(|branch| self.add(branch, conversion));
        }
        let (mut forms, mut to_id) = (Vec::new(), Vec::new());
        for source in sources(value) {
            let is_it = |read: &&Read| std::ptr::eq(read.expr, source);
            // A variable's type may not let `id` through.
            let bare = self.bare_ids.iter().find(is_it).filter(|it| it.doubt.is_none() && it.declarations.is_empty());
            to_id.extend(bare.map(|read| (read.name.clone(), read.renamed("id"))));
            forms.push(match self.ids.iter().find(is_it) {
                Some(read) if read.doubt.is_none() => Form::Prefixed,
                Some(_) => Form::Either,
                None if bare.is_some() => Form::Bare,
                None => self.forms.of(self.module, self.file, source, 0),
            });
        }
        if forms.iter().filter(|form| **form != Form::Prefixed).count() == to_id.len() {
            conversion.edits.extend(to_id);
            return Ok(());
        }
        let is_bare = Form::of_any(forms) == Some(Form::Bare);
        conversion.is_unsure |= !is_bare;
        conversion.edits.extend(self.wrapped(value, inner, is_bare)?);
        Ok(())
    }

    /// `basename` gives the bare id from either form.
    fn wrapped(&self, value: &Expr, inner: &Expr, is_bare: bool) -> Result<Vec<(Span, String)>, Declined> {
        let Id { prefix, separator, may_be_null, .. } = self.forms.id;
        let (text, Span { start, end }) = (self.file.source(&value.span), value.span.clone());
        let is_string = matches!(value.kind, ExprKind::Text(_) | ExprKind::Template(_));
        if is_heredoc(self.file.document, value) || (is_string && !is_bare) {
            return Err("the code does not show which form its value has".to_owned());
        }
        let mut edits = Vec::new();
        if let Some((old, new)) = separator {
            let at = text.find(old).filter(|_| is_string).ok_or("the code does not show the parts of the id")?;
            edits.push((start + at..start + at + old.len(), new.clone()));
        }
        let mut guard = String::new();
        if *may_be_null && !is_string && !is_never_null(self.module, self.file, inner) {
            guard = format!("{} == null ? null : ", self.file.source(&inner.span));
        }
        let (open, close) = if is_bare { ("", "") } else { ("basename(", ")") };
        if is_string {
            edits.push((start..start + 1, format!("\"{prefix}")));
        } else {
            // This takes the place of any quotes or parentheses around it.
            edits.push((start..inner.span.start, format!("{guard}\"{prefix}${{{open}")));
            edits.push((inner.span.end..end, format!("{close}}}\"")));
        }
        Ok(edits)
    }
}
