//! The old code, as a pack's expressions see it.

use super::iterator::{mentions, over};
use super::needs::Needs;
use super::term::Precedence::{Arithmetic, Atom, Choice, Comparison, Or, Unary};
use super::term::Term;
use crate::codebase::{File, Module, is_never_null, possible_values};
use crate::finding::code;
use crate::hcl::{Attribute, Block, Expr, ExprKind, Item, Step, evaluate};

/// Why the old code does not fit, as it follows "because".
pub type Declined = String;

#[derive(Clone)]
pub struct Scope<'a> {
    pub module: Module<'a>,
    pub file: File<'a>,
    pub top: &'a Block,
    pub old: &'a Block,
    outer: &'a Block,
    names: Vec<(&'static str, Term)>,
    /// Conditions that hold wherever the result is used.
    assumed: Vec<String>,
    /// Where set, variables have their values in this one of the module's environments.
    pub(super) environment: Option<usize>,
    pub needs: Needs,
}

/// One block of the old code, with the condition on which it is there.
pub struct Occurrence<'a> {
    /// The block itself, which may be `dynamic`.
    pub block: &'a Block,
    pub scope: Scope<'a>,
    /// That of the blocks around it.
    pub condition: Term,
}

/// Such as `old.a.b[0]`, in a pack.
pub struct Reference<'a> {
    pub root: &'a str,
    pub steps: &'a [Step],
}

impl<'a> Reference<'a> {
    pub fn to_blocks(expr: &'a Expr) -> Result<Self, Declined> {
        let (root, steps) = expr.as_reference().ok_or("the rule's `_each` names no block")?;
        Ok(Self { root, steps })
    }

    /// The names after the root, and the steps after those.
    pub fn path(&self) -> (Vec<String>, &'a [Step]) {
        let names: Vec<String> = self.steps.iter().map_while(Step::attribute).map(str::to_owned).collect();
        let rest = &self.steps[names.len()..];
        (names, rest)
    }
}

impl<'a> Scope<'a> {
    pub fn new(module: Module<'a>, file: File<'a>, top: &'a Block, old: &'a Block) -> Self {
        let (names, assumed, needs) = Default::default();
        Self { module, file, top, old, outer: top, names, assumed, environment: None, needs }
    }

    pub fn with(mut self, name: &'static str, term: Term) -> Self {
        self.names.push((name, term));
        self
    }

    pub fn assuming(&self, condition: &Term) -> Self {
        Self { assumed: [&self.assumed[..], &condition.facts].concat(), ..self.clone() }
    }

    fn block_called(&self, root: &str) -> Option<&'a Block> {
        match root {
            "old" => Some(self.old),
            "outer" => Some(self.outer),
            "top" => Some(self.top),
            _ => None,
        }
    }

    /// What the start of a reference stands for, and the steps that are left. `None` for any other name.
    pub(super) fn resolve<'s>(&self, reference: &Reference<'s>) -> Result<Option<(Term, &'s [Step])>, Declined> {
        if let Some((_, term)) = self.names.iter().rfind(|(name, _)| *name == reference.root) {
            return Ok(Some((term.clone(), reference.steps)));
        }
        if self.top.kind == "module"
            && let Some(found) = self.around_object(reference)?
        {
            return Ok(Some(found));
        }
        let Some(block) = self.block_called(reference.root) else { return Ok(None) };
        let (path, rest) = reference.path();
        let (term, rest) = match rest {
            [splat, name] if let (true, Some(name)) = (splat.is_splat(), name.name()) => {
                (self.collect(reference, name)?, &rest[2..])
            }
            _ => (self.value(block, &path)?, rest),
        };
        Ok(Some((term.clone(), if term.is_null() { &[] } else { rest })))
    }

    /// `call` and `key`. The labels of an object inside an input are the call's name, and then the keys that lead to it.
    fn around_object<'s>(&self, reference: &Reference<'s>) -> Result<Option<(Term, &'s [Step])>, Declined> {
        match (reference.root, &self.top.labels[..]) {
            ("key", [_, .., key]) if key == "*" => Err("the code does not show its key".to_owned()),
            ("key", [_, .., key]) => {
                let key = key.parse::<u64>().map_or_else(|_| Term::constant(key.as_str()), Term::constant);
                Ok(Some((key, reference.steps)))
            }
            ("call", [name, ..]) if let Some((file, call)) = self.module.blocks_named("module", &[name]).next() => {
                let found =
                    Scope::new(self.module, file, call, call).resolve(&Reference { root: "old", ..*reference })?;
                Ok(found.map(|(term, rest)| (Term { origins: Vec::new(), ..term }, rest)))
            }
            _ => Ok(None),
        }
    }

    /// What is at `path` inside the value of a call's input.
    fn member(&self, attribute: &Attribute, path: &[String]) -> Term {
        let (mut value, mut rest) = (&attribute.value, path);
        while let ([name, deeper @ ..], Some(_)) = (rest, value.as_object()) {
            let Some(inner) = value.member(name) else { return Term::null() };
            (value, rest) = (inner, deeper);
        }
        let term = match self.written(value) {
            term if rest.is_empty() || term.is_null() => term,
            term => {
                let text = format!("try({}.{}, null)", term.operand(Atom), rest.join("."));
                Term { may_be_null: true, ..Term::code(text, Atom) }
            }
        };
        Term { origins: vec![attribute.span.clone()], ..term }
    }

    pub(super) fn items(&self, reference: &Reference) -> Vec<&'a Item> {
        let call = || Some(self.module.blocks_named("module", self.top.labels.get(..1)?).next()?.1);
        let block = if reference.root == "call" { call() } else { self.block_called(reference.root) };
        let found = block.map(|block| block.items_at(&reference.path().0));
        found.into_iter().flatten().map(|(_, item)| item).collect()
    }

    /// A block's own value is `true`. Of several blocks, at most one may be there.
    fn value(&self, holder: &'a Block, path: &[String]) -> Result<Term, Declined> {
        let [name, rest @ ..] = path else { return Ok(Term::constant(true)) };
        let items: Vec<&Item> = holder.body.items_named(name).collect();
        let mut found = Term::null();
        for item in items.iter().rev() {
            let term = match item {
                Item::Attribute(attribute) if rest.is_empty() => {
                    Term { origins: vec![attribute.span.clone()], ..self.written(&attribute.value) }
                }
                Item::Attribute(attribute) if attribute.value.is_empty() => Term::null(),
                Item::Attribute(attribute) if self.top.kind == "module" => self.member(attribute, rest),
                Item::Attribute(_) => return Err(format!("{} is an argument, not a block", code(name))),
                Item::Block(block) if !block.is_dynamic() && items.len() > 1 && !rest.is_empty() => {
                    return Err(format!("there is more than one {}", code(name)));
                }
                Item::Block(block) => self.in_block(block, self.value(content(block)?, rest)?)?,
            };
            found = term.or_default(found);
        }
        Ok(found)
    }

    /// `inner` is a value from the content of `block`, as code outside that block must write it.
    fn in_block(&self, block: &Block, inner: Term) -> Result<Term, Declined> {
        let (Some(iterator), false) = (block.iterator(), inner.is_null()) else { return Ok(inner) };
        let settled = inner.clone().inlined();
        if !mentions(&settled.text, iterator) {
            return Ok(inner.only_where(self.presence(block)?));
        }
        let (names, [value]) = over(iterator, [&settled.operand(Choice)]);
        let text = format!("one([for {names} in {} : {value}])", self.collection(block)?.text);
        Ok(Term { may_be_null: true, origins: inner.origins, ..Term::code(text, Atom) })
    }

    /// The argument `name` of each of the blocks, as a list.
    fn collect(&self, reference: &Reference, name: &str) -> Result<Term, Declined> {
        let (mut fixed, mut lists): (Vec<Term>, Vec<String>) = Default::default();
        for Occurrence { block, scope, condition } in self.occurrences(reference)? {
            let value = scope.value(scope.old, &[name.to_owned()])?;
            match block.iterator() {
                _ if condition.truth().is_none() => return Err("they lie inside a `dynamic` block".to_owned()),
                None => fixed.push(value),
                Some(iterator) => {
                    let (names, [value]) = over(iterator, [&value.inlined().operand(Choice)]);
                    if !fixed.is_empty() {
                        lists.push(Term::list(std::mem::take(&mut fixed)).text);
                    }
                    lists.push(format!("[for {names} in {} : {value}]", self.collection(block)?.text));
                }
            }
        }
        if lists.is_empty() {
            return Ok(Term::list(fixed));
        }
        if !fixed.is_empty() {
            lists.push(Term::list(fixed).text);
        }
        let text = if lists.len() == 1 { lists.concat() } else { format!("concat({})", lists.join(", ")) };
        Ok(Term::code(text, Atom))
    }

    /// The blocks that an `_each` names.
    pub fn each(&self, blocks: &Expr) -> Result<Vec<Occurrence<'a>>, Declined> {
        self.occurrences(&Reference::to_blocks(blocks)?)
    }

    fn occurrences(&self, reference: &Reference) -> Result<Vec<Occurrence<'a>>, Declined> {
        let start = self.block_called(reference.root).ok_or("the rule names no block there")?;
        let scope = Self { old: start, ..self.clone() };
        let mut found = vec![Occurrence { block: start, scope, condition: Term::constant(true) }];
        for (depth, name) in reference.path().0.iter().enumerate() {
            let mut nested = Vec::new();
            for Occurrence { block, scope, mut condition } in found {
                let items = || scope.old.body.items_named(name);
                if depth > 0
                    && let Some(iterator) = block.iterator()
                {
                    if items().any(|item| mentions(self.file.source(&item.span()), iterator)) {
                        return Err(format!("{} depends on the `dynamic` block around it", code(name)));
                    }
                    condition = condition.and(self.presence(block)?);
                }
                for item in items() {
                    match item {
                        Item::Attribute(attribute) if attribute.value.is_empty() => {}
                        Item::Attribute(_) => return Err(format!("{} is an argument, not a block", code(name))),
                        Item::Block(block) => {
                            let key = block.iterator().map(|name| Term::code(format!("{name}.key"), Atom));
                            let inner = Self { old: content(block)?, outer: self.old, ..scope.clone() };
                            let scope = inner.with("key", key.unwrap_or(Term::constant(nested.len() + 1)));
                            nested.push(Occurrence { block, scope, condition: condition.clone() });
                        }
                    }
                }
            }
            found = nested;
        }
        Ok(found)
    }

    pub fn collection(&self, dynamic: &Block) -> Result<Term, Declined> {
        Ok(self.written(dynamic.body.value("for_each").ok_or("a `dynamic` block has no `for_each`")?))
    }

    /// The condition on which a `dynamic` block makes anything.
    fn presence(&self, dynamic: &Block) -> Result<Term, Declined> {
        let collection = self.collection(dynamic)?;
        let is_filled = |expr: &Expr| expr.as_list().is_some_and(|items| !items.is_empty());
        let condition = match dynamic.body.value("for_each").map(|expr| (expr, &expr.kind)) {
            Some((expr, ExprKind::List(_))) => Term::constant(is_filled(expr)),
            Some((_, ExprKind::Conditional(parts)))
                if let [test, yes, no] = &**parts
                    && ((is_filled(yes) && no.is_empty()) || (yes.is_empty() && is_filled(no))) =>
            {
                // A null condition was an error.
                let test = Term { may_be_null: false, ..self.written(test) };
                if is_filled(yes) { test } else { test.negated() }
            }
            _ => Term::code(format!("length({}) > 0", collection.text), Comparison),
        };
        Ok(if self.assumed.contains(&condition.text) { Term::constant(true) } else { condition.condition() })
    }

    /// An expression of the old code.
    pub fn written(&self, expr: &Expr) -> Term {
        let text = self.file.source(&expr.span);
        if let Some(value) =
            self.environment.and_then(|index| possible_values(self.module, self.file, expr).get(index)?.constant())
        {
            return Term::constant(value);
        }
        let binding = match &expr.kind {
            ExprKind::Wrapped(inner) if !text.contains(['\n', '#', '/']) => return self.written(inner),
            ExprKind::Conditional(_) => Choice,
            ExprKind::Unary(..) => Unary,
            ExprKind::Binary(_, operands) if !operands.iter().any(Expr::has_operator) && text.ends_with("= null") => {
                Comparison
            }
            ExprKind::Binary(..) => Or,
            _ => Atom,
        };
        let constant = if is_literal(expr) { evaluate(text) } else { None };
        let term = Term { constant, ..Term::code(text.replace("\r\n", "\n"), binding) };
        let may_be_null = term.constant.is_none()
            && !self.assumed.contains(&format!("{} != null", term.operand(Arithmetic)))
            && !is_never_null(self.module, self.file, expr);
        Term { may_be_null, ..term }
    }
}

fn content(block: &Block) -> Result<&Block, Declined> {
    block.content().ok_or_else(|| "a `dynamic` block has no `content`".to_owned())
}

fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) => true,
        ExprKind::List(_) | ExprKind::Object(_) | ExprKind::Wrapped(_) => expr.children().into_iter().all(is_literal),
        _ => false,
    }
}
