//! Carries out one rule on one backend. Settings change their form, and never what they mean.

use super::find::{Backend, Setting};
use crate::codebase::Module;
use crate::finding::{code, code_list};
use crate::hcl::{Edits, ExprKind, quoted};
use crate::rewrite::edit::delete;
use crate::rewrite::rules::{Action, Form, MovedSetting};
use crate::rewrite::template::{is_heredoc, is_one_of, may_be};

/// Returns what was done. An error says why nothing was.
pub fn edit(module: Module, backend: &Backend, action: &Action, edits: &mut Edits) -> Result<String, String> {
    if let Some(obstacle) = backend.obstacle {
        return Err(obstacle.to_owned());
    }
    match action {
        Action::Move { settings, only_with } => move_settings(module, backend, settings, only_with.as_deref(), edits),
        Action::Drop(settings) => drop_settings(backend, settings, edits),
        Action::Add { settings, .. } => add_settings(backend, settings, edits),
        Action::Becomes(name) => {
            edits.replace(backend.kind_span.clone(), name);
            Ok(format!("its type is now spelled {}", code(name)))
        }
        Action::Report(_) => Err("it has no equivalent".to_owned()),
    }
}

fn drop_settings(backend: &Backend, listed: &[(String, Option<String>)], edits: &mut Edits) -> Result<String, String> {
    let mut dropped = Vec::new();
    for (name, harmless) in listed {
        let Some(setting) = backend.setting(name) else { continue };
        if let Some(harmless) = harmless
            && !is_one_of(setting.value, std::slice::from_ref(harmless))
        {
            return Err(format!("only {} can be deleted without an effect", code(format!("{name} = {harmless}"))));
        }
        dropped.push(setting);
    }
    for setting in &dropped {
        delete(backend.file.document, edits, &backend.extent(setting), None);
    }
    let verb = if dropped.len() == 1 { "is" } else { "are" };
    Ok(format!("{} {verb} deleted", code_list(dropped.iter().map(|setting| setting.name))))
}

fn add_settings(backend: &Backend, listed: &[(String, String)], edits: &mut Edits) -> Result<String, String> {
    let Some(last) = backend.settings.last() else { return Err("it has no settings".to_owned()) };
    let (document, extent) = (backend.file.document, backend.extent(last));
    let missing = listed.iter().filter(|(name, _)| backend.setting(name).is_none());
    let lines: Vec<String> = missing.map(|(name, value)| format!("{name} = {value}")).collect();
    let newline = document.newline();
    if !backend.is_inline {
        edits.insert(document.with_comments(&extent).end, &format!("{newline}{}", lines.join(newline)));
    } else if backend.is_own {
        return Err("the block is on one line".to_owned());
    } else {
        edits.insert(last.value.span.end, &format!(", {}", lines.join(", ")));
    }
    Ok(format!("it gets {}", code_list(&lines)))
}

fn move_settings(
    module: Module,
    backend: &Backend,
    listed: &[MovedSetting],
    only_with: Option<&str>,
    edits: &mut Edits,
) -> Result<String, String> {
    let mut moving: Vec<(&Setting, &MovedSetting, String)> = Vec::new();
    for setting in &backend.settings {
        let Some(moved) = listed.iter().find(|moved| moved.from == setting.name) else { continue };
        let target = moved.within.as_ref().unwrap_or(&moved.to);
        if backend.setting(target).is_some() {
            return Err(format!("{} is set too", code(target)));
        }
        moving.push((setting, moved, new_value(module, backend, setting, moved.form, only_with)?));
    }
    let [(first, first_moved, _), others @ ..] = &moving[..] else { return Err("it has no such setting".to_owned()) };
    let old_names = code_list(moving.iter().map(|(setting, ..)| setting.name));
    let ending = if others.is_empty() { "s" } else { "" };
    let Some(object) = &first_moved.within else {
        for (setting, moved, value) in &moving {
            edits.replace(setting.name_span.clone(), &moved.to);
            edits.replace(setting.value.span.clone(), value);
        }
        return Ok(format!("{old_names} become{ending} {}", code_list(moving.iter().map(|(_, moved, _)| &moved.to))));
    };
    let condition = only_with.map(|name| unless_unset(module, backend, name)).transpose()?.unwrap_or_default();
    let document = backend.file.document;
    let mut members = Vec::new();
    for (setting, moved, value) in &moving {
        let extent = backend.extent(setting);
        let whole = document.with_comments(&extent);
        let (above, after) = (document.source(&(whole.start..extent.start)), document.source(&(extent.end..whole.end)));
        members.push(format!("{above}{} = {value}{after}", moved.to));
    }
    let members = match backend.is_inline {
        true => format!(" {} ", members.join(", ")),
        false => format!("\n{}\n", members.join("\n")).replace("\r\n", "\n").replace('\n', document.newline()),
    };
    let comma = if backend.extent(first).end > first.value.span.end { "," } else { "" };
    edits
        .replace(document.with_comments(&backend.extent(first)), format!("{object} = {condition}{{{members}}}{comma}"));
    for (setting, ..) in others {
        edits.delete(document, &document.with_comments(&backend.extent(setting)));
    }
    Ok(format!("{old_names} move{ending} into {}", code(object)))
}

/// The values that meant "not set", and that the code shows the setting to have.
fn unset_values(module: Module, backend: &Backend, setting: &Setting) -> Vec<&'static str> {
    let (file, value, empty) = (backend.file, setting.value, [String::new()]);
    let mut values = Vec::new();
    if crate::codebase::shows_null(module, file, value) {
        values.push("null");
    }
    if is_one_of(value, &empty) || may_be(module, file, value, &empty) {
        values.push("\"\"");
    }
    values
}

/// The start of a conditional that leaves the whole object out where the setting `name` was not set.
fn unless_unset(module: Module, backend: &Backend, name: &str) -> Result<String, String> {
    let Some(setting) = backend.setting(name) else { return Err(format!("{} is not set here", code(name))) };
    match unset_values(module, backend, setting)[..] {
        [] => Ok(String::new()),
        [unset] if setting.value.as_reference().is_some() => {
            Ok(format!("{} == {unset} ? null : ", backend.file.source(&setting.value.span)))
        }
        _ => Err(format!("{} may be empty, which meant \"not set\"", code(name))),
    }
}

fn new_value(
    module: Module,
    backend: &Backend,
    setting: &Setting,
    form: Form,
    only_with: Option<&str>,
) -> Result<String, String> {
    let (value, unset) = (setting.value, unset_values(module, backend, setting));
    let is_wrapped = matches!(form, Form::Duration | Form::List);
    let breaks_unset = unset.iter().any(|unset| is_wrapped || *unset != "null");
    if breaks_unset && only_with != Some(setting.name) {
        return Err(format!("{} may be empty, which meant \"not set\"", code(setting.name)));
    }
    if is_wrapped && is_heredoc(backend.file.document, value) {
        return Err(format!("{} is a heredoc", code(setting.name)));
    }
    let written = backend.file.source(&value.span);
    Ok(match (form, &value.kind) {
        (Form::List, _) => format!("[{written}]"),
        (Form::Url, ExprKind::Text(host)) if !host.contains("://") => quoted(&format!("https://{host}")),
        (Form::Duration, ExprKind::Number(seconds) | ExprKind::Text(seconds)) => match seconds.parse::<u64>() {
            Ok(seconds) if seconds > 0 => quoted(&duration(seconds)),
            _ => return Err(format!("{} is no number of seconds", code(setting.name))),
        },
        (Form::Duration, _) => format!("\"${{{written}}}s\""),
        _ => written.to_owned(),
    })
}

fn duration(seconds: u64) -> String {
    match (seconds % 3600, seconds % 60) {
        (0, _) => format!("{}h", seconds / 3600),
        (_, 0) => format!("{}m", seconds / 60),
        _ => format!("{seconds}s"),
    }
}
