//! Checks a `backend` block that was edited. `validate` passes over one, and `init` would go on to reach the state.
//! But `validate` does check the same settings in a `terraform_remote_state`, without connecting.

use anyhow::Result;

use crate::codebase::{File, Module, is_json, join};
use crate::finding::printable;
use crate::hcl::{Block, ExprKind, quoted};
use crate::proof::Diagnostic;
use crate::proof::workdir::Workdir;

const FOLDER: &str = ".regrade-backend";

/// The new block, if it is not written as the old one was.
pub fn edited_backend<'a>([old, new]: [Option<Module<'a>>; 2]) -> Option<(File<'a>, &'a Block)> {
    let last = |root: Module<'a>| root.unit_source().into_iter().chain([root]).flat_map(Module::backend_blocks).last();
    let words = |(file, block): (File, &Block)| file.source(&block.span).split_whitespace().collect::<String>();
    let (before, after) = (last(old?), last(new?)?);
    (before.map(words) != Some(words(after))).then_some(after)
}

/// Call it before the folder's first command.
pub fn prepare(workdir: &Workdir) -> Result<()> {
    let Some((file, block)) = checked(workdir) else { return Ok(()) };
    let (kind, mut settings) = (block.label(0).unwrap_or_default(), String::new());
    let mut given = Vec::new();
    for argument in block.body.attributes() {
        // OpenTofu allows variables here, which mean nothing in another folder.
        let mut is_constant = true;
        argument
            .value
            .walk(&mut |expr| is_constant &= !matches!(expr.kind, ExprKind::Variable(_) | ExprKind::Call(..)));
        if is_constant {
            settings += &format!("{}\n", file.source(&argument.span));
            given.push(&argument.name);
        }
    }
    for (name, value) in workdir.root.request.backend_stand_ins.iter().filter(|(name, _)| !given.contains(&name)) {
        settings += &format!("{name} = {}\n", quoted(value));
    }
    let text = format!(
        "data \"terraform_remote_state\" \"own\" {{\nbackend = {}\nconfig = {{\n{settings}}}\n}}\n",
        quoted(kind)
    );
    workdir.add_file(&join(FOLDER, "main.tf"), &text)
}

/// What the new release says against the settings.
pub async fn errors(workdir: &Workdir<'_>) -> Vec<Diagnostic> {
    let Some((file, block)) = checked(workdir) else { return Vec::new() };
    let output = workdir.session.run(workdir.tool(), &join(workdir.module(), FOLDER), &["validate", "-json"]).await;
    let mut errors = workdir.errors(output);
    for error in &mut errors {
        (error.file, error.line) = (Some(printable(file.path)), Some(file.document.line_of(block.span.start)));
    }
    errors
}

/// Only for a backend whose rules have run, since only those say what stands in for the settings given at `init`.
fn checked<'a>(workdir: &Workdir<'a>) -> Option<(File<'a>, &'a Block)> {
    let edited = edited_backend(workdir.root.modules()).filter(|(file, _)| !is_json(file.path));
    edited.filter(|_| !workdir.root.request.backend_stand_ins.is_empty())
}
