//! A module under the inputs of one call: enough to tell which of its blocks have instances, and under which keys.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::environments::typed;
use super::evaluator::Evaluator;
use super::scope::{Scope, Variables, call, repeat};
use super::value::Value;
use crate::codebase::{File, Module};
use crate::hcl::{BinaryOperator, Block, Expr, ExprKind, For, Step, UnaryOperator, quoted};

/// More than this many instances are not listed.
const MAX_COUNT: u64 = 1000;

#[derive(Clone)]
pub struct Called<'a> {
    pub module: Module<'a>,
    inputs: Rc<Variables>,
    /// Those worked out so far. One that is under way is unknown, which ends cycles.
    locals: Rc<RefCell<Variables>>,
    /// The variables of `for` expressions, innermost last.
    bound: Vec<(String, Value)>,
}

/// The inputs that a `module` block gives, as far as they hold whatever values its own variables get.
pub fn certain_inputs(module: Module, file: File, call: &Block) -> Variables {
    Scope::new(module, file, &Variables::new()).arguments(&call.body)
}

impl<'a> Called<'a> {
    /// An input that is not `given` has its default.
    pub fn new(module: Module<'a>, given: &Variables) -> Self {
        let empty = Self { module, inputs: Rc::default(), locals: Rc::default(), bound: Vec::new() };
        let mut inputs = Variables::new();
        for (_, block) in module.declared("variable") {
            let Some(name) = block.label(0) else { continue };
            let default = || block.body.value("default").map_or(Value::Unknown, |default| empty.value(default));
            let refuses_null = block.body.value("nullable").is_some_and(|it| it.kind == ExprKind::Bool(false));
            let value = match given.get(name) {
                Some(Value::Null) if refuses_null => default(),
                Some(value) => value.clone(),
                None => default(),
            };
            inputs.insert(name.to_owned(), block.body.value("type").into_iter().fold(value, typed));
        }
        Self { inputs: inputs.into(), locals: Rc::default(), ..empty }
    }

    /// The same call, where `input` may be anything.
    pub fn with_unknown(&self, input: &str) -> Self {
        let mut inputs = Variables::clone(&self.inputs);
        inputs.insert(input.to_owned(), Value::Unknown);
        Self { module: self.module, inputs: inputs.into(), locals: Rc::default(), bound: Vec::new() }
    }

    /// What follows the block's name in the address of each instance, such as `[0]`. `None` where that is not known.
    pub fn keys(&self, block: &Block) -> Option<BTreeSet<String>> {
        if let Some(count) = block.body.value("count") {
            let count = self.value(count).constant()?.as_u64().filter(|count| *count <= MAX_COUNT)?;
            return Some((0..count).map(|index| format!("[{index}]")).collect());
        }
        let Some(collection) = block.body.value("for_each") else { return Some(BTreeSet::from([String::new()])) };
        match self.value(collection) {
            Value::List(Some(items)) => Some((0..items.len()).map(|index| format!("[{index}]")).collect()),
            other => Some(other.into_members()?.keys().map(|key| format!("[{}]", quoted(key))).collect()),
        }
    }

    /// A resource, a call or a `dynamic` block.
    pub fn may_have_instances(&self, block: &Block) -> bool {
        self.keys(block).is_none_or(|keys| !keys.is_empty())
    }

    /// The local module that one of its `module` blocks calls. What differs between the instances is unknown.
    pub fn callee(&self, call: &Block) -> Option<Self> {
        Some(Self::new(self.module.callee(call.label(0)?)?, &self.arguments(&call.body)))
    }

    fn with_bound(&self, names: Vec<(&str, Value)>) -> Self {
        let mut inner = self.clone();
        inner.bound.extend(names.into_iter().map(|(name, value)| (name.to_owned(), value)));
        inner
    }

    fn local(&self, name: &str) -> Option<Value> {
        if let Some(known) = self.locals.borrow().get(name) {
            return Some(known.clone());
        }
        self.locals.borrow_mut().insert(name.to_owned(), Value::Unknown);
        let value = Self { bound: Vec::new(), ..self.clone() }.value(self.module.local(name)?.1);
        self.locals.borrow_mut().insert(name.to_owned(), value.clone());
        Some(value)
    }

    fn truth(&self, expr: &Expr) -> Option<bool> {
        match self.value(expr) {
            Value::Bool(holds) => Some(holds),
            Value::Text(text) => text.parse().ok(),
            _ => None,
        }
    }

    fn operate(&self, operator: BinaryOperator, [left, right]: &[Expr; 2]) -> Option<bool> {
        use BinaryOperator::{And, Eq, Greater, GreaterEq, Less, LessEq, NotEq, Or};
        if matches!(operator, And | Or) {
            let (deciding, sides) = (operator == Or, [self.truth(left), self.truth(right)]);
            return if sides.contains(&Some(deciding)) { Some(deciding) } else { sides[0].and(sides[1]) };
        }
        let (left, right) = (self.value(left), self.value(right));
        if matches!(operator, Eq | NotEq) {
            return Some(are_equal(&left, &right)? == (operator == Eq));
        }
        let (left, right) = (left.constant()?.as_f64()?, right.constant()?.as_f64()?);
        match operator {
            Greater => Some(left > right),
            GreaterEq => Some(left >= right),
            Less => Some(left < right),
            LessEq => Some(left <= right),
            _ => None,
        }
    }

    /// Whether a reference certainly names a member that its object lacks.
    fn fails(&self, expr: &Expr) -> bool {
        let Some((root, steps)) = expr.as_reference() else { return false };
        (0..steps.len()).any(|at| match (self.reference(root, &steps[..at]), self.key(&steps[at])) {
            (Some(Value::Null), Some(_)) => true,
            (Some(Value::Sorted(Some(members))), Some(key)) => !members.contains_key(&key),
            _ => false,
        })
    }

    fn function(&self, name: &str, arguments: &[Expr]) -> Option<Value> {
        if name == "try" {
            return Some(self.value(arguments.iter().find(|argument| !self.fails(argument))?));
        }
        let values: Vec<Value> = arguments.iter().map(|argument| self.value(argument)).collect();
        Some(match (name, &values[..]) {
            ("length", [Value::List(Some(items))]) => Value::Number(items.len().to_string()),
            ("length", [Value::Sorted(Some(members))]) => Value::Number(members.len().to_string()),
            ("keys", [Value::Sorted(Some(members))]) => {
                Value::List(Some(members.keys().cloned().map(Value::Text).collect()))
            }
            ("lookup", [Value::Sorted(Some(members)), Value::Text(key), default]) => {
                members.get(key).unwrap_or(default).clone()
            }
            _ => call(name, values),
        })
    }

    fn each(&self, each: &For) -> Value {
        let anything = self.with_bound(each.names().map(|name| (name, Value::Unknown)).collect());
        let keeps_none = each.condition.as_ref().is_some_and(|condition| anything.truth(condition) == Some(false));
        match (keeps_none, &each.key) {
            (true, Some(_)) => Value::Sorted(Some(Variables::new())),
            (true, None) => Value::List(Some(Vec::new())),
            (false, _) => repeat(self, each, |names| self.with_bound(names)),
        }
    }
}

impl Evaluator for Called<'_> {
    fn reference(&self, root: &str, steps: &[Step]) -> Option<Value> {
        if let Some((_, value)) = self.bound.iter().rfind(|(name, _)| name == root) {
            return Some(self.follow(value.clone(), steps));
        }
        let name = steps.first()?.name()?;
        let value = match root {
            "var" => self.inputs.get(name)?.clone(),
            "local" => self.local(name)?,
            _ => return None,
        };
        Some(self.follow(value, &steps[1..]))
    }

    fn compute(&self, expr: &Expr) -> Option<Value> {
        match &expr.kind {
            ExprKind::Unary(UnaryOperator::Not, operand) => Some(Value::Bool(!self.truth(operand)?)),
            ExprKind::Binary(operator, operands) => self.operate(*operator, operands).map(Value::Bool),
            ExprKind::Call(name, arguments) => self.function(name, arguments),
            ExprKind::For(each) => Some(self.each(each)),
            _ => None,
        }
    }

    fn either(&self, yes: &Expr, no: &Expr) -> Value {
        let value = self.value(yes);
        if value.constant().is_some() && value == self.value(no) { value } else { Value::Unknown }
    }
}

/// Values of different types are unequal, but a variable's type may have converted one.
fn are_equal(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::Unknown, _) | (_, Value::Unknown) => None,
        (Value::Null, _) | (_, Value::Null) => Some(left == right),
        (Value::Bool(_), Value::Bool(_)) | (Value::Text(_), Value::Text(_)) => Some(left == right),
        (Value::Number(_), Value::Number(_)) => Some(left.constant()? == right.constant()?),
        _ => None,
    }
}
