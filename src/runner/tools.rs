//! Chooses the program that runs a module: an installed one if any fits, and otherwise a download.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use semver::Version;

use super::needs::has_0_11_code;
use super::{Access, Runner, Session, Tool};
use crate::cache::fill_once;
use crate::codebase::{Constraint, Module, Product};
use crate::finding::{code, printable};

pub const NO_TOOL_FOR_0_11: &str =
    "no Terraform that runs the old code is at hand; that takes 0.11, on `PATH` as `terraform-0.11`";
/// Where version managers keep a folder for each release, from the home folder.
const MANAGED_TERRAFORM: [&str; 4] =
    [".tfenv/versions", ".tenv/Terraform", ".asdf/installs/terraform", ".local/share/mise/installs/terraform"];
const MANAGED_OPENTOFU: [&str; 4] =
    [".tofuenv/versions", ".tenv/OpenTofu", ".asdf/installs/opentofu", ".local/share/mise/installs/opentofu"];

type Fits<'a> = &'a (dyn Fn(&Version) -> bool + Sync);

impl Runner {
    /// The error says why no fitting tool is at hand, or why the module may not be run at all.
    pub async fn tool_for(&self, module: Module<'_>) -> Result<Tool> {
        if has_0_11_code(module) {
            return self.tool_for_0_11(module).await;
        }
        self.check_allowed(module)?;
        if self.settings.program.is_some() {
            return self.tool(false);
        }
        let product = module.product().unwrap_or(Product::Terraform);
        let (mut allowed, mut reasons) = (module.required_version(), Vec::new());
        if !allowed.is_empty() {
            reasons.push("`required_version`".to_owned());
        }
        // A pin to 0.11 is left over from before a conversion, which reports it.
        let pin = module.pin(product).filter(|pin| !pin.is_0_11());
        if let Some(pin) = pin {
            let unreadable = || format!("{} asks for {}, which is no version", code(&pin.path), code(&pin.wanted));
            allowed = [&allowed, &pin.constraint().with_context(unreadable)?].into_iter().collect();
            reasons.push(code(&pin.path));
        }
        let fits = |version: &Version| allowed.allows(version) && *version >= Version::new(0, 12, 0);
        let may_use_other = pin.is_none() && !module.has_tofu_files();
        // A module that shows no preference causes no download while either product is installed.
        let products =
            if may_use_other && module.product().is_none() { vec![product, product.other()] } else { vec![product] };
        if let Some(tool) = self.find(&products, &fits).await? {
            return Ok(tool);
        }
        if may_use_other && let Some(tool) = self.installed(&[product.other()], &fits).await? {
            return Ok(tool);
        }
        if reasons.is_empty() && may_use_other {
            self.tool(false)?;
        }
        let release = if allowed.is_empty() { String::new() } else { format!(" {}", code(&allowed)) };
        if module.has_tofu_files() {
            reasons.push("its `.tofu` files".to_owned());
        }
        let reason = if reasons.is_empty() { String::new() } else { format!(" (by {})", reasons.join(" and ")) };
        bail!("it needs {product}{release}{reason}, which is neither installed nor allowed to be downloaded")
    }

    /// For the code of `module` as it was under 0.11.
    pub async fn tool_for_0_11(&self, module: Module<'_>) -> Result<Tool> {
        self.check_allowed(module)?;
        let any: Constraint = "~> 0.11.0".parse()?;
        if self.settings.program.is_some() {
            let named = self.tool(false)?;
            if self.version_of(&named).await?.is_some_and(|version| any.allows(&version)) {
                return Ok(named);
            }
        }
        let pin = module.pin(Product::Terraform).filter(|pin| pin.is_0_11()).and_then(|pin| pin.constraint());
        let is_pinned = |version: &Version| any.allows(version) && pin.as_ref().is_none_or(|pin| pin.allows(version));
        if let Some(pinned) = self.find(&[Product::Terraform], &is_pinned).await? {
            return Ok(pinned);
        }
        // Its releases differ too little to forgo the proof.
        self.installed(&[Product::Terraform], &|version| any.allows(version)).await?.context(NO_TOOL_FOR_0_11)
    }

    /// Fails where no root at all could be run. It starts no program.
    pub fn check_tools(&self) -> Result<()> {
        if self.settings.program.is_some() {
            return self.tool(false).map(drop);
        }
        let is_at_hand = |product: Product| {
            let may_download = self.settings.downloads.of(product).is_ok_and(|programs| programs.is_some());
            may_download || !on_path(product).is_empty() || self.stored(product).next().is_some()
        };
        ensure!(
            Product::ALL.into_iter().any(is_at_hand),
            "neither terraform nor tofu is installed, or may be downloaded"
        );
        Ok(())
    }

    /// What roots can be run with, such as "Terraform 1.15.5". It fails if there is nothing.
    pub async fn available(&self) -> Result<Vec<String>> {
        self.check_tools()?;
        if self.settings.program.is_some() {
            let tool = self.tool(false)?;
            let silent = || format!("`{} version` gives no version in the sandbox", tool.path.display());
            return Ok(vec![format!("{} {}", tool.product, self.version_of(&tool).await?.with_context(silent)?)]);
        }
        let mut found = Vec::new();
        for product in Product::ALL {
            let mut versions: BTreeSet<Version> = self.stored(product).map(|(version, _)| version).collect();
            for path in on_path(product) {
                versions.extend(self.version_of(&Tool { path, product }).await.ok().flatten());
            }
            found.extend(versions.iter().rev().map(|version| format!("{product} {version}")));
            if let Some(programs) = self.settings.downloads.of(product)? {
                let listed = programs.versions(&self.cache).await;
                listed.with_context(|| format!("cannot list the releases of {product}"))?;
                found.push(format!("any {product} by download"));
            }
        }
        let shim = "what is on `PATH` does not run in the sandbox, as a version manager's shim does not";
        ensure!(!found.is_empty(), shim);
        Ok(found)
    }

    /// Those that are installed, or may be downloaded. A program that cannot be run is none; the proof says why.
    pub async fn releases_at_hand(&self, product: Product) -> Result<BTreeSet<Version>> {
        if self.settings.program.is_some() {
            let tool = self.tool(false)?;
            let version = if tool.product == product { self.version_of(&tool).await.ok().flatten() } else { None };
            return Ok(version.into_iter().collect());
        }
        let mut versions: BTreeSet<Version> = self.stored(product).map(|(version, _)| version).collect();
        for path in on_path(product) {
            versions.extend(self.version_of(&Tool { path, product }).await?);
        }
        if let Some(programs) = self.settings.downloads.of(product)? {
            let listed = programs.versions(&self.cache).await;
            versions.extend(listed.with_context(|| format!("cannot list the releases of {product}"))?);
        }
        Ok(versions)
    }

    /// The tool's version, if the module's version file and each `required_version` allow it.
    pub async fn allowed_version(&self, tool: &Tool, module: Module<'_>) -> Result<Option<Version>> {
        let range = module.program_range(tool.product);
        Ok(self.version_of(tool).await?.filter(|version| range.low <= *version && !range.is_below(version)))
    }

    /// The releases that version managers keep, and those that were downloaded.
    fn stored(&self, product: Product) -> impl Iterator<Item = (Version, PathBuf)> {
        let managed = if product == Product::Terraform { MANAGED_TERRAFORM } else { MANAGED_OPENTOFU };
        let folders = managed.into_iter().filter_map(|dir| Some(dirs::home_dir()?.join(dir)));
        folders.chain([self.download_folder(product)]).flat_map(move |dir| releases_in(&dir, product))
    }

    async fn find(&self, products: &[Product], fits: Fits<'_>) -> Result<Option<Tool>> {
        if let Some(tool) = self.installed(products, fits).await? {
            return Ok(Some(tool));
        }
        for product in products {
            let tool = self.download(*product, fits).await.with_context(|| format!("cannot download {product}"))?;
            if tool.is_some() {
                return Ok(tool);
            }
        }
        Ok(None)
    }

    async fn installed(&self, products: &[Product], fits: Fits<'_>) -> Result<Option<Tool>> {
        for &product in products {
            for tool in on_path(product).into_iter().map(|path| Tool { path, product }) {
                if self.version_of(&tool).await?.is_some_and(|version| fits(&version)) {
                    return Ok(Some(tool));
                }
            }
            if let Some((_, path)) = self.stored(product).filter(|(version, _)| fits(version)).max() {
                return Ok(Some(Tool { path, product }));
            }
        }
        Ok(None)
    }

    /// `None` for what does not run in the sandbox, such as a version manager's shim.
    async fn version_of(&self, tool: &Tool) -> Result<Option<Version>> {
        let name = self.name_of(tool, &Access::default()).await?.unwrap_or_default();
        let number = name.strip_prefix(&format!("{} ", tool.product));
        // Builds from source call themselves `-dev`.
        Ok(number.and_then(|number| number.trim().trim_end_matches("-dev").parse().ok()))
    }

    /// Such as "Terraform 1.15.5". A program that answers is asked only once.
    pub async fn name_of(&self, tool: &Tool, access: &Access) -> Result<Option<String>> {
        let (identity, mut names) =
            ((tool.path.clone(), fs::metadata(&tool.path)?.modified()?), self.names.lock().await);
        if let Some(known) = names.get(&identity) {
            return Ok(Some(known.clone()));
        }
        // The program may need those files in order to start.
        let access = Access { readable: access.readable.clone(), ..Access::default() };
        let session = Session::new(self, &access)?;
        fs::create_dir(session.code())?;
        let said = session.run(tool, ".", &["version"]).await.ok().filter(|output| output.succeeded);
        let name = said.and_then(|said| Some(printable(said.stdout.lines().next()?).replace(" v", " ")));
        names.extend(name.clone().map(|name| (identity, name)));
        Ok(name)
    }

    async fn download(&self, product: Product, fits: Fits<'_>) -> Result<Option<Tool>> {
        let Some(programs) = self.settings.downloads.of(product)? else { return Ok(None) };
        let versions = programs.versions(&self.cache).await?;
        let version = versions.iter().rfind(|version| fits(version)).context("none of its releases fits")?;
        let folder = self.download_folder(product).join(version.to_string());
        let fill = |partial: PathBuf| async move {
            tracing::info!("downloading {product} {version}");
            let path = partial.join(product.program());
            let mut file = File::options().write(true).create_new(true).mode(0o755).open(path)?;
            programs.download(version, &mut file).await
        };
        fill_once(&folder, fill).await?;
        Ok(Some(Tool { path: folder.join(product.program()), product }))
    }

    fn download_folder(&self, product: Product) -> PathBuf {
        self.cache.0.join(product.program())
    }
}

/// The plain name first, then names such as `terraform-1.5`, from the last in order.
fn on_path(product: Product) -> Vec<PathBuf> {
    let is_numbered = |name: &String| {
        let rest = name.strip_prefix(product.program()).unwrap_or_default();
        rest.trim_start_matches(['-', '_', 'v']).starts_with(|c: char| c.is_ascii_digit())
    };
    let dirs: Vec<PathBuf> = std::env::var_os("PATH").iter().flat_map(std::env::split_paths).collect();
    let entries = dirs.iter().flat_map(fs::read_dir).flatten().flatten();
    let numbered: BTreeSet<String> =
        entries.flat_map(|entry| entry.file_name().into_string()).filter(is_numbered).collect();
    let names = [product.program()].into_iter().chain(numbered.iter().rev().map(String::as_str));
    names.flat_map(which::which_all).flatten().flat_map(fs::canonicalize).collect()
}

fn releases_in(dir: &Path, product: Product) -> Vec<(Version, PathBuf)> {
    let release = |entry: fs::DirEntry| {
        let program =
            ["", "bin"].iter().map(|bin| entry.path().join(bin).join(product.program())).find(|path| path.is_file())?;
        Some((entry.file_name().to_str()?.parse().ok()?, fs::canonicalize(program).ok()?))
    };
    fs::read_dir(dir).into_iter().flatten().flatten().filter_map(release).collect()
}
