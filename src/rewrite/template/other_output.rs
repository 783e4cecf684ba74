//! Given an expression that reads one output of a resource, writes one that reads another output of the same.

use super::trace::{End, Key, Site, Trace};
use crate::hcl::{Expr, ExprKind};
use crate::rewrite::references::MAX_DEPTH;

/// Functions that pick from their arguments, and treat no string but the empty one apart.
const PICKING: [&str; 7] = ["coalesce", "coalescelist", "compact", "concat", "one", "tolist", "try"];

pub struct Swap<'r> {
    /// Each `TYPE.OUTPUT` that the old expression may read.
    pub from: &'r [String],
    pub to: &'r str,
    /// Whether two members of a variable's object, with the names of these outputs, count as well.
    pub takes_variables: bool,
}

#[derive(Default)]
pub struct Swapped<'a> {
    pub text: String,
    /// What the old expression reads.
    pub traces: Vec<Trace<'a>>,
}

impl Swap<'_> {
    pub fn apply<'a>(&self, site: &Site<'a>, expr: &'a Expr) -> Option<Swapped<'a>> {
        let mut traces = Vec::new();
        let text = self.text(site, expr, &mut traces, 0)?;
        (!traces.is_empty()).then_some(Swapped { text, traces })
    }

    fn text<'a>(&self, site: &Site<'a>, expr: &'a Expr, traces: &mut Vec<Trace<'a>>, depth: usize) -> Option<String> {
        if expr.as_reference().is_some() {
            return self.reference(site, expr, traces).or_else(|| self.inlined_local(site, expr, traces, depth));
        }
        let parts: Vec<&Expr> = match &expr.kind {
            _ if expr.is_null() || expr.as_text() == Some("") => Vec::new(),
            ExprKind::Wrapped(inner) => vec![inner],
            ExprKind::Conditional(parts) => parts[1..].iter().collect(),
            ExprKind::List(items) => items.iter().collect(),
            ExprKind::Traversal(base, steps) if steps.iter().all(|step| step.name().is_none()) => vec![base],
            ExprKind::Call(_, arguments) if expr.is_call_to(&PICKING) => arguments.iter().collect(),
            ExprKind::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
                ("element", [list, _]) => vec![list],
                ("join", [separator, list]) if separator.as_text() == Some("") => vec![list],
                _ => return None,
            },
            _ => return None,
        };
        let (mut text, mut cursor) = (String::new(), expr.span.start);
        for part in parts {
            text += site.file.source(&(cursor..part.span.start));
            text += &self.text(site, part, traces, depth)?;
            cursor = part.span.end;
        }
        Some((text + site.file.source(&(cursor..expr.span.end))).replace("\r\n", "\n"))
    }

    /// Changes one name in the reference: that of the output, of a member, of a local or of a module's output.
    fn reference<'a>(&self, site: &Site<'a>, expr: &Expr, traces: &mut Vec<Trace<'a>>) -> Option<String> {
        let (root, steps) = expr.as_reference()?;
        let mut keys = Key::all(site.file, steps);
        let old = Trace::of(site, root, &keys).filter(|old| old.ends.iter().all(|end| self.is_source(end)))?;
        let literal_index = || steps.iter().rposition(|step| step.name().is_some());
        let at = steps.iter().rposition(|step| step.attribute().is_some());
        for at in at.into_iter().chain(literal_index()) {
            let before = keys[at].clone();
            for name in self.names_to_try(site, root, &keys, at) {
                keys[at] = Key::named(&name);
                let Some(new) = Trace::of(site, root, &keys) else { continue };
                if new.route == old.route && new.ends.iter().all(|end| output_of(end) == self.to) {
                    traces.push(old);
                    let [start, end] = [expr.span.start..steps[at].span.start, steps[at].span.end..expr.span.end];
                    return Some(format!("{}.{name}{}", site.file.source(&start), site.file.source(&end)));
                }
            }
            keys[at] = before;
        }
        None
    }

    fn names_to_try(&self, site: &Site, root: &str, keys: &[Key], at: usize) -> Vec<String> {
        let (mut names, written) = (vec![self.to.to_owned()], keys[at].name.as_deref().unwrap_or_default());
        for output in self.from.iter().filter_map(|from| from.rsplit('.').next()) {
            names.extend(written.rsplit_once(output).map(|(start, end)| format!("{start}{}{end}", self.to)));
        }
        if let ("module", Some(callee)) = (root, keys[0].name.as_ref().and_then(|call| site.module.callee(call))) {
            names.extend(callee.blocks("output").filter_map(|(_, output)| output.labels.first().cloned()));
        }
        names
    }

    fn inlined_local<'a>(
        &self,
        site: &Site<'a>,
        expr: &Expr,
        traces: &mut Vec<Trace<'a>>,
        depth: usize,
    ) -> Option<String> {
        let Some(("local", [step])) = expr.as_reference() else { return None };
        let (file, value) = site.module.local(step.name()?).filter(|_| depth < MAX_DEPTH)?;
        if site.module.outline.has_json() || !file.document.comments_in(&value.span).is_empty() {
            return None;
        }
        let text = self.text(&Site::new(site.module, file, None), value, traces, depth + 1)?;
        Some(if value.has_operator() { format!("({text})") } else { text })
    }

    fn is_source(&self, end: &End) -> bool {
        match end {
            End::Output { block, name, .. } => self.from.contains(&format!("{}.{name}", block.labels[0])),
            End::Member(name) => {
                self.takes_variables && self.from.iter().any(|from| from.rsplit('.').next() == Some(name))
            }
        }
    }
}

pub fn output_of<'e>(end: &'e End) -> &'e str {
    match end {
        End::Output { name, .. } | End::Member(name) => name,
    }
}
