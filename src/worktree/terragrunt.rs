//! Finds a Terragrunt unit's code, without running Terragrunt.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use path_clean::PathClean;

use crate::codebase::{Generated, Source};
use crate::hcl::{Block, Document, Expr, ExprKind, Step};

pub const UNIT_FILE: &str = "terragrunt.hcl";
const MAX_DEPTH: usize = 16;

/// A unit's own configuration first, then those that it includes.
pub struct Configuration<'a> {
    dir: &'a Path,
    top: &'a Path,
    files: Vec<ConfigFile>,
}

struct ConfigFile {
    /// The label of its `include` block.
    name: String,
    path: PathBuf,
    document: Document,
}

pub enum Code {
    /// The unit's own folder holds all of it, if there is any.
    Own,
    Local(String),
    Remote,
}

impl<'a> Configuration<'a> {
    pub fn read(dir: &'a Path, top: &'a Path, read: impl Fn(&Path) -> Result<String>) -> Result<Self> {
        let open = |name: String, path: PathBuf| -> Result<ConfigFile> {
            Ok(ConfigFile { name, document: Document::parse(read(&path)?)?, path })
        };
        let mut unit = Self { dir, top, files: vec![open(String::new(), dir.join(UNIT_FILE))?] };
        let own = &unit.files[0];
        let include = |block: &Block| {
            let path = block.body.value("path").and_then(|path| unit.text(own, path, 0));
            let path = path.context("the path of an `include` cannot be worked out")?;
            open(block.labels.concat(), dir.join(path).clean()).context("a file that it includes")
        };
        let included: Vec<ConfigFile> = own.document.body.blocks_of("include").map(include).collect::<Result<_>>()?;
        // Later includes take precedence.
        unit.files.extend(included.into_iter().rev());
        Ok(unit)
    }

    pub fn includes_nothing(&self) -> bool {
        self.files.len() == 1
    }

    pub fn code(&self) -> Result<Code> {
        let source = self.files.iter().find_map(|file| {
            Some((file, file.document.body.blocks_of("terraform").find_map(|block| block.body.value("source"))?))
        });
        let Some((file, source)) = source else { return Ok(Code::Own) };
        let is_remote = |text: &str| {
            text.contains("::") || text.contains("://") || text.starts_with("git@") || text.starts_with("github.com/")
        };
        match self.text(file, source, 0) {
            Some(text) if text.starts_with(['.', '/']) || self.dir.join(&text).is_dir() => Ok(Code::Local(text)),
            Some(text) if is_remote(&text) || text.parse::<Source>().is_ok() => Ok(Code::Remote),
            _ if is_remote(file.document.source(&source.span).trim_start_matches('"')) => Ok(Code::Remote),
            _ => anyhow::bail!("its `source` cannot be worked out without running Terragrunt"),
        }
    }

    pub fn generated(&self) -> Vec<Generated> {
        let generated = |file: &ConfigFile, block: &Block| {
            let contents = block.body.value("contents")?;
            let written = file.document.source(&contents.span).trim_end();
            let heredoc =
                written.strip_prefix("<<").and_then(|rest| Some(rest.split_once('\n')?.1.rsplit_once('\n')?.0));
            Some(Generated {
                path: file.path.to_string_lossy().into_owned(),
                line: file.document.line_of(block.span.start),
                text: format!("{}\n", heredoc.or(contents.as_text()).unwrap_or(written).trim_end()),
            })
        };
        let blocks =
            self.files.iter().flat_map(|file| file.document.body.blocks_of("generate").map(move |block| (file, block)));
        blocks.filter_map(|(file, block)| generated(file, block)).collect()
    }

    fn text(&self, file: &ConfigFile, expr: &Expr, depth: usize) -> Option<String> {
        let text = |expr: &Expr| self.text(file, expr, depth + 1);
        match &expr.kind {
            _ if depth > MAX_DEPTH => None,
            ExprKind::Text(text) => Some(text.clone()),
            ExprKind::Wrapped(inner) => text(inner),
            ExprKind::Template(parts) => {
                let (source, mut cursor, mut joined) = (&file.document.text, expr.span.start + 1, String::new());
                for part in parts {
                    joined += source.get(cursor..part.span.start)?.trim_end().strip_suffix("${")?;
                    joined += &text(part)?;
                    cursor = part.span.end + source[part.span.end..].find('}')? + 1;
                }
                Some(joined + source.get(cursor..expr.span.end)?.strip_suffix('"')?)
            }
            ExprKind::Call(name, arguments) => {
                self.call(file, name, &arguments.iter().map(text).collect::<Option<Vec<String>>>()?)
            }
            _ => {
                let (root, steps) = expr.as_reference()?;
                let (file, name) = match (root, &steps.iter().map(Step::name).collect::<Option<Vec<&str>>>()?[..]) {
                    ("local", [name]) => (file, *name),
                    ("include", [label, "locals", name]) => (self.included(Some(label))?, *name),
                    ("include", ["locals", name]) => (self.included(None)?, *name),
                    _ => return None,
                };
                self.text(
                    file,
                    file.document.body.blocks_of("locals").find_map(|block| block.body.value(name))?,
                    depth + 1,
                )
            }
        }
    }

    fn call(&self, file: &ConfigFile, function: &str, arguments: &[String]) -> Option<String> {
        let first = arguments.first().map(String::as_str);
        let is_included = file.path != self.files[0].path;
        let parent = || if is_included { Some(file) } else { self.included(first) }.unwrap_or(file).path.parent();
        let up_to = |ancestor: &Path| {
            Some(self.dir.strip_prefix(ancestor).ok()?.iter().map(|_| "..").collect::<PathBuf>().clean())
        };
        let path: PathBuf = match function {
            "get_terragrunt_dir" | "get_original_terragrunt_dir" => self.dir.into(),
            "get_repo_root" => self.top.into(),
            "get_path_to_repo_root" => up_to(self.top)?,
            "get_parent_terragrunt_dir" => parent()?.into(),
            "path_relative_from_include" => up_to(parent()?)?,
            "path_relative_to_include" => self.dir.strip_prefix(parent()?).ok()?.clean(),
            "find_in_parent_folders" => {
                let parents = self.dir.ancestors().skip(1).take_while(|dir| dir.starts_with(self.top));
                parents.map(|dir| dir.join(first.unwrap_or(UNIT_FILE))).find(|path| path.exists())?
            }
            "dirname" => Path::new(first?).parent()?.into(),
            "basename" => Path::new(first?).file_name()?.into(),
            _ => return None,
        };
        path.into_os_string().into_string().ok()
    }

    fn included(&self, label: Option<&str>) -> Option<&ConfigFile> {
        self.files[1..].iter().find(|file| label.is_none_or(|label| file.name == label))
    }
}
