//! Finds where a module configures a backend: in its `backend` block, and in `terraform_remote_state`.

use crate::codebase::{File, Module, is_json};
use crate::finding::{Place, code};
use crate::hcl::{Block, Expr, ExprKind, Span};

/// How far a `config` is followed through locals.
const MAX_DEPTH: usize = 8;

pub struct Backend<'a> {
    pub file: File<'a>,
    pub kind: &'a str,
    /// The label or the string that gives its type.
    pub kind_span: Span,
    /// What messages call it.
    pub name: String,
    pub settings: Vec<Setting<'a>>,
    /// Whether it holds the module's own state.
    pub is_own: bool,
    /// Whether its settings share one line.
    pub is_inline: bool,
    /// Why it cannot be edited.
    pub obstacle: Option<&'static str>,
    /// For generated code, the block that generates it.
    generated_at: Option<Place>,
}

/// An argument of the block, or a member of `config`.
pub struct Setting<'a> {
    pub name: &'a str,
    pub name_span: Span,
    pub value: &'a Expr,
}

impl<'a> Backend<'a> {
    pub fn setting(&self, name: &str) -> Option<&Setting<'a>> {
        self.settings.iter().find(|setting| setting.name == name)
    }

    pub fn place(&self, span: &Span) -> Place {
        self.generated_at.clone().unwrap_or_else(|| self.file.place(span))
    }

    /// The setting, and the comma after it.
    pub fn extent(&self, setting: &Setting) -> Span {
        let (text, end) = (&self.file.document.text, setting.value.span.end);
        let after_comma = text[end..].trim_start_matches([' ', '\t']).strip_prefix(',');
        setting.name_span.start..after_comma.map_or(end, |rest| text.len() - rest.len())
    }
}

pub fn backends(module: Module<'_>) -> Vec<Backend<'_>> {
    let mut found: Vec<Backend> = module.backend_blocks().filter_map(|(file, block)| own(file, block)).collect();
    for generated in module.generated() {
        let Some(file) = generated.file() else { continue };
        for block in file.document.body.blocks_of("terraform").flat_map(|block| block.body.blocks_of("backend")) {
            let (obstacle, generated_at) = (Some("Terragrunt generates it"), Some(generated.place()));
            found.extend(own(file, block).map(|backend| Backend { obstacle, generated_at, ..backend }));
        }
    }
    for (file, block) in module.declared_of_type("data", "terraform_remote_state") {
        found.extend(remote_state(module, *file, block));
    }
    found
}

fn own<'a>(file: File<'a>, block: &'a Block) -> Option<Backend<'a>> {
    let (kind, arguments) = (block.label(0)?, block.body.attributes());
    let header = file.document.text.get(block.kind_span.end..block.braces.start).unwrap_or_default();
    let start = block.kind_span.end + header.find(kind).unwrap_or_default();
    Some(Backend {
        file,
        kind,
        kind_span: if header.contains(kind) { start..start + kind.len() } else { block.kind_span.clone() },
        name: format!("The {} backend", code(kind)),
        settings: arguments
            .map(|it| Setting { name: &it.name, name_span: it.name_span.clone(), value: &it.value })
            .collect(),
        is_own: true,
        is_inline: !file.source(&block.braces).contains('\n'),
        obstacle: is_json(file.path).then_some("it is in JSON"),
        generated_at: None,
    })
}

/// One for each object that its `config` is made of.
fn remote_state<'a>(module: Module<'a>, file: File<'a>, block: &'a Block) -> Vec<Backend<'a>> {
    let (Some(backend), Some(config)) = (block.body.value("backend"), block.body.value("config")) else {
        return Vec::new();
    };
    let Some(kind) = backend.as_text() else { return Vec::new() };
    let (mut objects, mut found) = (Vec::new(), Vec::new());
    find_objects(module, file, config, 0, &mut objects);
    for (holder, object) in objects {
        let mut settings = Vec::new();
        for (key, value) in object.as_object().unwrap_or_default() {
            settings.extend(key.as_text().map(|name| Setting { name, name_span: key.span.clone(), value }));
        }
        let obstacle = if is_json(holder.path) {
            Some("it is in JSON")
        } else if !std::ptr::eq(object, config) {
            Some("its `config` is not one plain object")
        } else {
            None
        };
        found.push(Backend {
            file: holder,
            kind,
            kind_span: if obstacle.is_none() {
                backend.span.start + 1..backend.span.end - 1
            } else {
                object.span.clone()
            },
            name: code(format!("data.{}", block.labels.join("."))),
            settings,
            is_own: false,
            is_inline: !holder.source(&object.span).contains('\n'),
            obstacle,
            generated_at: None,
        });
    }
    found
}

fn find_objects<'a>(
    module: Module<'a>,
    file: File<'a>,
    expr: &'a Expr,
    depth: usize,
    found: &mut Vec<(File<'a>, &'a Expr)>,
) {
    let parts = match &expr.kind {
        ExprKind::Object(_) => return found.push((file, expr)),
        ExprKind::Wrapped(inner) => std::slice::from_ref(&**inner),
        ExprKind::Conditional(parts) => &parts[1..],
        ExprKind::Call(_, arguments) if expr.is_call_to(&["merge", "tomap"]) => arguments,
        _ => &[],
    };
    for part in parts {
        find_objects(module, file, part, depth, found);
    }
    if let Some(("local", [step])) = expr.as_reference()
        && let Some((file, value)) = step.name().and_then(|name| module.local(name))
        && depth < MAX_DEPTH
    {
        find_objects(module, file, value, depth + 1, found);
    }
}
