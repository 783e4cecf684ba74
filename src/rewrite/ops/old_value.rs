//! Gives the readers of something that `remove` or `gone` is about the value that they used to get.

use crate::codebase::File;
use crate::finding::code;
use crate::hcl::{Block, Expr, ExprKind, Item, Span, Step};
use crate::rewrite::operation::{Pass, other_parts};
use crate::rewrite::paths::Path;
use crate::rewrite::references::{Read, Subject};
use crate::rewrite::template::{Formula, Precedence, Scope, Term};

const FROM_THE_CODE: &str = "This is the value that the code gave it. The provider may have reported another, or \
    converted its type. Check what reads it, also outside this repository.";

/// A reference that names the resource itself and ends at an argument, such as `a.b[0].c` or `a.b[*].c[0].d`.
pub struct DirectRead<'r, 'a> {
    read: &'r Read<'a>,
    pub file: File<'a>,
    pub owner: &'a Block,
    /// The index or the splat.
    instance: Option<&'a Step>,
    /// What it reads, which may lie inside what is gone.
    path: Path,
}

impl<'r, 'a> DirectRead<'r, 'a> {
    pub fn of(pass: &Pass<'a>, subject: &Subject, read: &'r Read<'a>) -> Option<Self> {
        let (kind, of_type) = subject.key();
        let steps = match read.expr.as_reference()? {
            (root, [first, rest @ ..]) if root == kind && first.name() == Some(of_type) => rest,
            (root, steps) if root == of_type && kind == "resource" => steps,
            _ => return None,
        };
        let [name, steps @ .., last] = steps else { return None };
        let (instance, steps) = match steps {
            [instance, rest @ ..] if instance.attribute().is_none() => (Some(instance), rest),
            _ => (None, steps),
        };
        // After `.*`, a bracket picks one of the instances.
        let is_inside = |step: &Step| step.is_dotted() || !read.is_in_legacy_splat();
        if !steps.iter().all(|step| step.attribute().is_some() || (step.is_first_element() && is_inside(step))) {
            return None;
        }
        let mut path: Path = steps.iter().filter_map(Step::attribute).map(str::to_owned).collect();
        path.push(last.attribute()?.to_owned());
        let (file, owner) = pass.module.blocks_named(kind, &[of_type, name.name()?]).next()?;
        // An assertion on a copy of the value would test nothing.
        let is_plain = read.doubt.is_none() && !read.is_trigger() && !read.is_in_test();
        let is_modern = !file.document.is_legacy() && !read.file.document.is_legacy();
        let is_whole = other_parts(pass.module, owner).next().is_none();
        (is_plain && is_modern && is_whole).then_some(Self { read, file, owner, instance, path })
    }

    /// `was` is the value of what is gone, where the code does not set that. False where the reader is left alone.
    pub fn replace(&self, pass: &mut Pass, was: Option<&str>) -> bool {
        let is_one_block = |length: usize| match self.owner.items_at(&self.path[..length])[..] {
            [(_, Item::Block(block))] => !block.is_dynamic(),
            _ => false,
        };
        if !(1..self.path.len()).all(is_one_block) {
            return false;
        }
        let was = was.filter(|_| self.read.after.is_empty());
        let setting = self.owner.items_at(&self.path).into_iter().map(|(_, item)| item).find(|item| !item.is_null());
        let formula = match (setting.map(Item::as_attribute), was) {
            (None, Some(was)) => was.to_owned(),
            (Some(Some(argument)), _) if can_be_copied(self.file, &argument.value) => {
                format!("coalesce(old.{}, {})", self.path.join("."), was.unwrap_or("null"))
            }
            _ => return false,
        };
        let scope = Scope::new(pass.module, self.file, self.owner, self.owner);
        let Ok(value) = Formula::new(formula).value(&scope).map(Term::inlined) else { return false };
        let Some((span, text)) = self.edit(&value) else { return false };
        if !self.read.file.document.comments_in(&span).is_empty() {
            return false;
        }
        pass.edits(self.read.file).replace(span, text);
        let (shown, value) = (self.read.shown(), code(&value.text));
        let message = format!("{shown} names something that is gone, and becomes the value that it had, {value}.");
        pass.rewrote(self.read.place(), message, setting.map(|_| FROM_THE_CODE.to_owned()));
        true
    }

    fn edit(&self, value: &Term) -> Option<(Span, String)> {
        let Read { file, expr, parents, .. } = self.read;
        let around = if parents.is_empty() { Precedence::Choice } else { Precedence::Atom };
        let Some(instance) = self.instance else { return Some((expr.span.clone(), value.operand(around))) };
        let resource = file.source(&(expr.span.start..instance.span.start));
        if instance.is_splat() {
            let splat = if self.owner.is_repeated() { "" } else { "[*]" };
            return Some((expr.span.clone(), format!("[for _ in {resource}{splat} : {}]", value.text)));
        }
        if !parents.iter().any(|parent| parent.is_call_to(&["try", "can"])) {
            return Some((expr.span.clone(), value.operand(around)));
        }
        // The code counts on an error where the instance does not exist.
        if let Some(parent) = parents.last()
            && let ExprKind::Call(function, arguments) = &parent.kind
            && let [first, fallback] = &arguments[..]
            && function == "try"
            && first.span == expr.span
            && file.source(&fallback.span) == value.text
        {
            return Some((parent.span.clone(), value.operand(Precedence::Atom)));
        }
        let position = instance.position()?;
        Some((expr.span.clone(), format!("[for _ in {resource} : {}][{position}]", value.text)))
    }
}

/// It must mean the same anywhere in the module, and hold no reference that another rule may be editing.
fn can_be_copied(file: File, value: &Expr) -> bool {
    let mut is_portable = !file.source(&value.span).contains('\n') && file.document.comments_in(&value.span).is_empty();
    value.walk(&mut |expr| {
        is_portable &=
            expr.as_reference().is_none_or(|(root, steps)| ["var", "local"].contains(&root) && steps.len() <= 1);
    });
    is_portable
}
