//! Spreads a generated expression over lines where one would be too long, in ways that `terraform fmt` keeps.

use super::node::{Form, Node};

pub const MAX_LINE: usize = 120;
/// The columns of one step of indentation, and of a tab.
const STEP: usize = 2;

/// `before` and `after` are what else is on its line. The new lines' indentation only serves to measure them.
pub fn laid_out(node: &Node, before: &str, after: &str, newline: &str) -> String {
    let mut lines = Lines { text: before.to_owned(), newline, follows_keyword: false };
    lines.write(node, width(after));
    lines.text.split_off(before.len())
}

struct Lines<'a> {
    text: String,
    newline: &'a str,
    /// `terraform fmt` leaves no space between `in` or `if` and a parenthesis.
    follows_keyword: bool,
}

impl Lines<'_> {
    /// `reserved` is the width of what must follow on its last line.
    fn write(&mut self, node: &Node, reserved: usize) {
        let text = node.on_one_line();
        if !node.has_generated() {
            return self.push(&text);
        }
        let is_own = !node.is_generated && node.form != Form::Parentheses;
        if is_own || node.is_fixed || node.has_own_lines() || self.fits(&text, reserved) {
            return self.as_it_is(node, reserved);
        }
        let node = &node.anew();
        match (&node.form, &node.parts[..]) {
            (Form::Parentheses, [inner]) if is_chain(inner) => self.chain(inner),
            _ if is_chain(node) && !self.can_open_a_part(node, reserved) => self.chain(node),
            (Form::Call(name), [_, ..]) if !self.can_open_a_part(node, reserved) => match name.strip_suffix("...") {
                Some(name) => self.items(&format!("{name}("), &node.parts, "...", ")"),
                None => self.items(&format!("{name}("), &node.parts, if node.parts.len() > 1 { "," } else { "" }, ")"),
            },
            (Form::List, [_, ..]) => self.items("[", &node.parts, ",", "]"),
            (Form::Object, [_, ..]) => self.members(&node.parts),
            (Form::For { has_key, .. }, _) => self.for_loop(node, *has_key),
            // A string that is too long only by the name before it reads best as it is.
            (Form::Template(_), _) => match as_format(node).filter(|_| self.indent() + width(&text) > MAX_LINE) {
                Some(call) => self.items("format(", &call, ",", ")"),
                None => self.push(&text),
            },
            _ => self.as_it_is(node, reserved),
        }
    }

    /// Adds no line break between its parts.
    fn as_it_is(&mut self, node: &Node, reserved: usize) {
        if matches!(node.form, Form::Template(_)) {
            return self.push(&node.on_one_line());
        }
        let around = node.around_parts();
        for (at, part) in node.parts.iter().enumerate() {
            self.push(&around[at]);
            self.follows_keyword |= node.follows_keyword(at);
            // What follows can be broken too, where it is more than a name or a literal.
            let mut rest = around[at + 1].clone();
            let simple = node.parts[at + 1..].iter().take_while(|next| next.parts.is_empty()).count();
            for next in at + 1..=at + simple {
                rest += &(node.parts[next].on_one_line() + &around[next + 1]);
            }
            let is_last = at + 1 + simple == node.parts.len() && !rest.contains('\n');
            // Where a person's own line is too long, a short part is not the cause.
            if !node.is_generated && !node.has_own_lines() && !node.encloses(at) && is_short(part) {
                self.push(&part.on_one_line());
            } else {
                self.part(part, node.encloses(at), width(&rest) + if is_last { reserved } else { 0 });
            }
        }
        self.push(&around[node.parts.len()]);
    }

    fn part(&mut self, part: &Node, is_enclosed: bool, reserved: usize) {
        match is_enclosed {
            true => {
                self.write(&Node { is_generated: false, ..Node::new(Form::Parentheses, vec![part.clone()]) }, reserved)
            }
            false => self.write(part, reserved),
        }
    }

    /// Whether a call or a conditional can stay in one piece, around one part that opens a bracket: `a ? [`, `] : []`.
    fn can_open_a_part(&self, node: &Node, reserved: usize) -> bool {
        let opens = |part: &Node| match part.form {
            Form::List | Form::Object | Form::For { .. } => true,
            Form::Call(_) => node.form == Form::Conditional,
            _ => false,
        };
        let longest = node.parts.iter().enumerate().max_by_key(|(_, part)| part.on_one_line().len());
        let Some((at, part)) = longest.filter(|(_, part)| opens(part) && part.has_generated()) else { return false };
        let is_placed = match node.form {
            Form::Conditional => at > 0 && node.parts[3 - at].parts.is_empty(),
            // A short list in front of other arguments is better off on a line of its own.
            Form::Call(_) => {
                let fits_alone =
                    part.form == Form::List && self.indent() + STEP + width(&part.on_one_line()) < MAX_LINE;
                node.parts.iter().filter(|part| !part.parts.is_empty()).count() == 1
                    && (at + 1 == node.parts.len() || !fits_alone)
            }
            _ => false,
        };
        let mut outline = node.clone();
        outline.parts[at] =
            Node::leaf(Form::Opaque(part.around_parts()[0].split(' ').take(1).collect::<String>() + "\n]"));
        let outline = outline.on_one_line();
        let (head, tail) = outline.split_once('\n').unwrap_or_default();
        is_placed && self.fits(head, 0) && self.indent() + width(tail) + reserved <= MAX_LINE
    }

    fn items(&mut self, open: &str, items: &[Node], after_last: &str, close: &str) {
        let indent = self.indent();
        self.push(open);
        for (at, item) in items.iter().enumerate() {
            let after = if at + 1 == items.len() { after_last } else { "," };
            self.break_line(indent + STEP);
            self.write(item, after.len());
            self.push(after);
        }
        self.break_line(indent);
        self.push(close);
    }

    fn members(&mut self, parts: &[Node]) {
        let (indent, keys) = (self.indent(), parts.iter().step_by(2).map(Node::on_one_line).collect::<Vec<String>>());
        let widest = keys.iter().map(|key| width(key)).max().unwrap_or_default();
        self.push("{");
        for (key, value) in keys.iter().zip(parts.iter().skip(1).step_by(2)) {
            self.break_line(indent + STEP);
            self.push(&format!("{key} = "));
            // The `=` may yet be aligned.
            self.write(value, widest - width(key));
        }
        self.break_line(indent);
        self.push("}");
    }

    fn for_loop(&mut self, node: &Node, has_key: bool) {
        let (indent, around) = (self.indent(), node.around_parts());
        let value_at = 1 + usize::from(has_key);
        self.push(if has_key { "{" } else { "[" });
        self.break_line(indent + STEP);
        for (at, part) in node.parts.iter().enumerate() {
            let before = around[at].trim_start_matches(['[', '{']);
            let result = node.parts[1..=value_at].iter().map(Node::on_one_line).collect::<Vec<String>>().join(" => ");
            let opens = matches!(node.parts[value_at].form, Form::Object) && node.parts[value_at].has_generated();
            if at == 1 && !opens && !self.fits(&result, before.len()) {
                self.push(" :");
                self.break_line(indent + STEP);
            } else if at > value_at {
                self.push(before.trim_end_matches(" if "));
                self.break_line(indent + STEP);
                self.push("if ");
            } else {
                self.push(if at == 0 { before.trim_start() } else { before });
            }
            self.follows_keyword = node.follows_keyword(at);
            self.part(part, node.encloses(at), " => ".len());
        }
        self.push(around[node.parts.len()].trim_end_matches([' ', ']', '}']));
        self.break_line(indent);
        self.push(if has_key { "}" } else { "]" });
    }

    /// A conditional, or the operands of `&&` or `||`, in parentheses.
    fn chain(&mut self, node: &Node) {
        let indent = self.indent();
        self.push("(");
        self.break_line(indent + STEP);
        match node.form {
            Form::Binary(operator) => self.operands(&node.anew(), operator),
            _ => self.results(&node.anew(), false),
        }
        self.break_line(indent);
        self.push(")");
    }

    /// Where the last result is a conditional too, each test stands beside its result. Otherwise all three have a line.
    fn results(&mut self, node: &Node, is_continued: bool) {
        let (indent, test, rest) = (self.indent(), &node.parts[0], &node.parts[2]);
        let head = Node::conditional(test.clone(), node.parts[1].clone(), Node::leaf(Form::Opaque(String::new())));
        let (head, continues) = (head.on_one_line(), rest.form == Form::Conditional && is_chain(rest));
        if (is_continued || continues) && !head.contains('\n') && self.fits(head.trim_end(), 0) {
            self.push(head.trim_end());
            self.break_line(indent);
            return if continues { self.results(&rest.anew(), true) } else { self.write(rest, 0) };
        }
        match test.form {
            Form::Binary(operator) if is_chain(test) && !self.fits(&test.on_one_line(), 0) => {
                self.operands(&test.anew(), operator);
            }
            _ => self.part(test, node.encloses(0), 0),
        }
        for (at, operator) in [(1, "? "), (2, ": ")] {
            self.break_line(indent);
            self.push(operator);
            self.part(&node.parts[at], node.encloses(at), 0);
        }
    }

    fn operands(&mut self, node: &Node, operator: &str) {
        let indent = self.indent();
        for (at, part) in node.parts.iter().enumerate() {
            if at > 0 {
                self.push(&format!(" {operator}"));
                self.break_line(indent);
            }
            match part.form == node.form && part.has_generated() {
                true => self.operands(&part.anew(), operator),
                false => self.part(part, node.encloses(at), " &&".len()),
            }
        }
    }

    fn push(&mut self, text: &str) {
        if !text.is_empty() && std::mem::take(&mut self.follows_keyword) && text.starts_with('(') {
            self.text.pop();
        }
        self.text += text;
    }

    fn break_line(&mut self, indent: usize) {
        self.text += self.newline;
        self.text += &" ".repeat(indent);
    }

    fn last_line(&self) -> &str {
        self.text.rsplit('\n').next().unwrap_or_default()
    }

    fn indent(&self) -> usize {
        width(self.last_line()) - width(self.last_line().trim_start())
    }

    /// Of a text with line breaks, only the first line counts.
    fn fits(&self, text: &str, reserved: usize) -> bool {
        width(self.last_line()) + width(text) + if text.contains('\n') { 0 } else { reserved } <= MAX_LINE
    }
}

fn is_chain(node: &Node) -> bool {
    matches!(node.form, Form::Conditional | Form::Binary("&&" | "||")) && node.has_generated()
}

fn is_short(node: &Node) -> bool {
    node.on_one_line().len() <= MAX_LINE / 2
}

/// Of its first line.
fn width(text: &str) -> usize {
    let columns = |character: char| if character == '\t' { STEP } else { 1 };
    text.lines().next().unwrap_or_default().chars().map(columns).sum()
}

/// The arguments with which `format` gives the same string.
fn as_format(template: &Node) -> Option<Vec<Node>> {
    let (Form::Template(texts), false) = (&template.form, template.is_one_interpolation()) else { return None };
    let whole = texts.join("\0");
    let pattern = whole.replace("${\0}", "%s");
    // A `%`, a `~` or a `$` beside the interpolations would have to be spelled differently.
    let is_plain =
        !whole.contains('%') && !pattern.contains('\0') && !pattern.contains("$%s") && !pattern.contains("%s{");
    is_plain.then(|| {
        [Node::leaf(Form::Literal(pattern))].into_iter().chain(template.parts.iter().map(Node::moved)).collect()
    })
}
