//! Which program runs a module, and which of its versions.

use itertools::Itertools;
use semver::Version;

use super::Module;
use crate::codebase::{
    Address, Constraint, File, LockEntry, MODERN, OPENTOFU_REGISTRY, Range, TERRAFORM_REGISTRY, file_name,
    parse_version,
};
use crate::hcl::Expr;

/// In the order in which they count, within one folder.
pub const VERSION_FILES: [&str; 3] = [".opentofu-version", ".terraform-version", ".tool-versions"];

const FIRST_OPENTOFU: Version = Version::new(1, 6, 0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Product {
    Terraform,
    OpenTofu,
}

/// What a version manager's file asks for.
#[derive(Clone)]
pub struct ToolPin {
    pub product: Product,
    pub path: String,
    pub line: usize,
    pub wanted: String,
}

impl Product {
    pub const ALL: [Self; 2] = [Self::Terraform, Self::OpenTofu];

    /// What it is called where a provider is expected: in `--provider`, settings, commands and reports.
    pub fn address(self) -> Address {
        let (namespace, name) =
            if self == Self::OpenTofu { ("opentofu", "opentofu") } else { ("hashicorp", "terraform") };
        Address { host: None, namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim();
        Self::ALL.into_iter().find(|it| it.address().is_called(name) || it.program().eq_ignore_ascii_case(name))
    }

    pub fn of(address: &Address) -> Option<Self> {
        Self::ALL.into_iter().find(|product| product.address() == *address)
    }

    pub fn program(self) -> &'static str {
        if self == Self::OpenTofu { "tofu" } else { "terraform" }
    }

    pub fn other(self) -> Self {
        if self == Self::OpenTofu { Self::Terraform } else { Self::OpenTofu }
    }
}

impl ToolPin {
    /// `path` ends in one of [`VERSION_FILES`].
    pub fn read(path: &str, text: &str) -> Vec<Self> {
        let mut pins = Vec::new();
        for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
            let lower = line.split('#').next().unwrap_or_default().trim().to_lowercase();
            let (product, wanted) = match (file_name(path), &Vec::from_iter(lower.split_whitespace())[..]) {
                (".opentofu-version", [_, ..]) => (Product::OpenTofu, lower.as_str()),
                (".terraform-version", [_, ..]) => (Product::Terraform, lower.as_str()),
                (_, ["opentofu" | "tofu", version, ..]) => (Product::OpenTofu, *version),
                (_, ["terraform", version, ..]) => (Product::Terraform, *version),
                _ => continue,
            };
            pins.push(Self { product, path: path.to_owned(), line: index + 1, wanted: wanted.to_owned() });
        }
        pins
    }

    /// `None` where it cannot be read. A keyword leaves the choice to `required_version`.
    pub fn constraint(&self) -> Option<Constraint> {
        let keywords = ["latest", "latest-allowed", "latest-pre", "latest-stable", "min-required", "system"];
        if keywords.contains(&self.wanted.as_str()) {
            return Some(Constraint::default());
        }
        // tfenv's `latest:^1.5` and mise's `1.5` both mean the newest that starts so.
        let number = self.wanted.trim_start_matches("latest:").replace(['^', '$', '\\'], "");
        match parse_version(number.trim_start_matches('v').trim_end_matches(['.', '*', 'x'])) {
            Ok((version, 1)) => format!("~> {}.0", version.major).parse().ok(),
            Ok((version, 2)) => format!("~> {version}").parse().ok(),
            Ok((version, _)) => version.to_string().parse().ok(),
            Err(_) => Constraint::of_terraform(&self.wanted).ok(),
        }
    }

    /// What asks for `target` in the same style, and the file's `text` with that in its place.
    pub fn moved_to(&self, text: &str, target: &Version) -> Option<(String, String)> {
        let allowed = self.constraint()?;
        let line_start: usize = text.split_inclusive('\n').take(self.line - 1).map(str::len).sum();
        let start = line_start + text[line_start..].lines().next()?.to_ascii_lowercase().find(&self.wanted)?;
        let (written, mut numbers) =
            (&text[start..start + self.wanted.len()], [target.major, target.minor, target.patch].into_iter());
        let mut wanted = String::new();
        if written.starts_with(['~', '>', '<', '=', '!']) {
            wanted = allowed.moved_to(target, None);
        } else {
            let without_suffix = written.split(['-', '+']).next().unwrap_or(written);
            for (is_number, characters) in &without_suffix.chars().chunk_by(char::is_ascii_digit) {
                wanted += &if is_number { numbers.next()?.to_string() } else { characters.collect() };
            }
            if !target.pre.is_empty() {
                wanted = target.to_string();
            }
        }
        let text = format!("{}{wanted}{}", &text[..start], &text[start + written.len()..]);
        Some((wanted, text))
    }

    pub fn is_0_11(&self) -> bool {
        self.constraint().is_some_and(|allowed| allowed.range().is_below(&MODERN))
    }
}

impl<'a> Module<'a> {
    /// What its files, its lock file or the nearest version file show it to be run with.
    pub fn product(self) -> Option<Product> {
        let has_host = |host: &str| self.lock().is_some_and(|it| LockEntry::all(it.document).any(|it| it.host == host));
        let pinned = || self.outline.pins.iter().map(|pin| pin.product);
        let registries = [(OPENTOFU_REGISTRY, Product::OpenTofu), (TERRAFORM_REGISTRY, Product::Terraform)];
        let locked = registries.into_iter().find_map(|(host, product)| has_host(host).then_some(product));
        // A lock file may be older than a change of tools, so it only decides between pins, or without any.
        let by_lock = locked.filter(|locked| pinned().next().is_none() || pinned().any(|product| product == *locked));
        if self.has_tofu_files() { Some(Product::OpenTofu) } else { by_lock.or(pinned().next()) }
    }

    /// Where it shows none, the rest of the repository decides.
    pub fn product_or_default(self) -> Product {
        self.product()
            .unwrap_or_else(|| if self.codebase.uses_opentofu() { Product::OpenTofu } else { Product::Terraform })
    }

    /// Whether nothing shows that the other one runs it.
    pub fn may_run_with(self, product: Product) -> bool {
        self.product().is_none_or(|own| own == product)
    }

    pub fn uses_opentofu(self) -> bool {
        self.product() == Some(Product::OpenTofu)
    }

    /// Terraform would pass over these, here or in a module that is called.
    pub fn has_tofu_files(self) -> bool {
        let mut paths = self.tree().into_iter().flat_map(Self::paths);
        paths.any(|path| path.ends_with(".tofu") || path.ends_with(".tofu.json"))
    }

    pub fn pin(self, product: Product) -> Option<&'a ToolPin> {
        self.outline.pins.iter().find(|pin| pin.product == product)
    }

    /// Those of the nearest file of each name, since people on one team may use different version managers.
    pub fn nearest_pins(self) -> impl Iterator<Item = &'a ToolPin> {
        self.outline.pins.iter().unique_by(|pin| (pin.product.program(), file_name(&pin.path)))
    }

    pub fn version_files(self) -> impl Iterator<Item = &'a str> {
        self.nearest_pins().map(|pin| pin.path.as_str())
    }

    /// What its version file and each `required_version` allow together.
    pub fn program_constraint(self, product: Product) -> Constraint {
        let pin = self.pin(product).and_then(ToolPin::constraint).unwrap_or_default();
        [self.required_version(), pin].iter().collect()
    }

    /// The releases of `product` that may run it.
    pub fn program_range(self, product: Product) -> Range {
        let range = self.program_constraint(product).range();
        if product == Product::OpenTofu { range.intersect(Range { low: FIRST_OPENTOFU, high: None }) } else { range }
    }

    /// The value of each of its own `required_version`s, in either syntax.
    pub fn required_versions(self) -> impl Iterator<Item = (File<'a>, &'a Expr)> {
        self.declared("terraform").filter_map(|(file, block)| Some((file, block.body.value("required_version")?)))
    }

    /// Whether one of its own `required_version`s allows only earlier releases.
    pub fn needs_terraform_below(self, version: &Version) -> bool {
        self.requirements().terraform.iter().any(|(_, allowed)| allowed.range().is_below(version))
    }

    /// Every `required_version` that applies when it is run.
    pub fn required_version(self) -> Constraint {
        let local = self.tree().into_iter().flat_map(|module| &module.requirements().terraform);
        local.map(|(_, allowed)| allowed).chain([&self.remote_modules().terraform()]).collect()
    }
}

#[test]
fn a_version_file_keeps_its_style() {
    for (name, old, new) in [
        (".terraform-version", "1.5.7\n", "1.15.5\n"),
        (".terraform-version", "\u{feff}\r\nV1.5.7 # ours\r\n", "\u{feff}\r\nV1.15.5 # ours\r\n"),
        (".terraform-version", "1.5", "1.15"),
        (".terraform-version", "1.6.0-rc1", "1.15.5"),
        (".terraform-version", "latest:^1\\.5", "latest:^1\\.15"),
        (".terraform-version", "~> 1.5.0", "~> 1.15.5"),
        (".tool-versions", "helm 1.5.7\nterraform  1.5.7 1.4.0\n", "helm 1.5.7\nterraform  1.15.5 1.4.0\n"),
    ] {
        let moved = ToolPin::read(name, old)[0].moved_to(old, &Version::new(1, 15, 5));
        assert_eq!(moved.unwrap().1, new);
    }
}
