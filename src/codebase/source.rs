//! The `source` of a remote module.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use semver::Version;
use url::Url;

use super::address::{OPENTOFU_REGISTRY, TERRAFORM_REGISTRY, is_word};
use crate::finding::code;

pub struct Source {
    pub package: Package,
    /// The module's folder in the package; empty for its top.
    pub subdir: String,
}

pub enum Package {
    /// `path` is `namespace/name/system`. Without a host, it is on the tool's public registry.
    Registry {
        host: Option<String>,
        path: String,
    },
    Git {
        url: Url,
        reference: Option<String>,
    },
    Archive(Url),
}

impl Source {
    /// `host/path`, with no credentials in it.
    pub fn location(&self, public_host: &str) -> String {
        match &self.package {
            Package::Registry { host, path } => format!("{}/{path}", host.as_deref().unwrap_or(public_host)),
            Package::Git { url, .. } | Package::Archive(url) => {
                format!("{}{}", url.host_str().unwrap_or_default(), url.path().trim_end_matches(".git"))
            }
        }
    }

    /// Equal for one package over any protocol. The public registry's `acme/vpc/aws` is the GitHub repository
    /// `acme/terraform-aws-vpc`, and gets the registry's name.
    pub fn package_name(&self) -> String {
        let location = self.location(TERRAFORM_REGISTRY).to_lowercase();
        let (host, path) = location.split_once('/').unwrap_or_default();
        let repository = path.split_once("/terraform-").and_then(|(owner, rest)| Some((owner, rest.split_once('-')?)));
        match (host, repository) {
            (TERRAFORM_REGISTRY | OPENTOFU_REGISTRY, _) => path.to_owned(),
            ("github.com", Some((owner, (system, name)))) => format!("{owner}/{name}/{system}"),
            _ => location.trim_start_matches('/').to_owned(),
        }
    }

    /// The package's own part of that: `vpc` for `acme/vpc/aws`, or the name of a git repository.
    pub fn short_name(&self) -> String {
        let name = self.package_name();
        let is_in_registry = matches!(self.package, Package::Registry { .. })
            || (self.location("").starts_with("github.com/") && !name.starts_with("github.com/"));
        name.rsplit('/').nth(usize::from(is_in_registry)).unwrap_or_default().to_owned()
    }

    /// The folder, if it has releases of its own within its repository, as a tag such as `vpc-v1.2.3` shows.
    fn own_folder(&self) -> Option<String> {
        let Package::Git { reference: Some(tag), .. } = &self.package else { return None };
        let has_own_tags = !["", "v", "V"].contains(&tagged(tag)?.0);
        (has_own_tags && !self.subdir.is_empty()).then(|| self.subdir.to_lowercase())
    }

    /// Equal for all that is released together: the package, or a folder with tags of its own.
    pub fn module_name(&self) -> String {
        self.own_folder().map_or_else(|| self.package_name(), |folder| format!("{}//{folder}", self.package_name()))
    }

    pub fn short_module_name(&self) -> String {
        let folder = self.own_folder().and_then(|folder| folder.rsplit('/').next().map(str::to_owned));
        folder.unwrap_or_else(|| self.short_name())
    }

    /// Whether a person means this module by `name`: a source, with or without a folder, or a short name.
    pub fn is_called(&self, name: &str) -> bool {
        let is_same = |other: Self| {
            other.package_name() == self.package_name() && (other.subdir.is_empty() || other.subdir == self.subdir)
        };
        let name = name.trim();
        [self.package_name(), self.short_name(), self.module_name(), self.short_module_name()]
            .contains(&name.to_lowercase())
            || name.parse().is_ok_and(is_same)
            || format!("git::{name}").parse().is_ok_and(is_same)
    }
}

impl FromStr for Source {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let forced = text.split_once("::").filter(|(getter, _)| is_word(getter));
        let (getter, rest) = forced.unwrap_or(("", text));
        let (address, query) = rest.split_once('?').unwrap_or((rest, ""));
        let after_scheme = address.find("://").map_or(0, |at| at + 3);
        let (address, subdir) = match address[after_scheme..].find("//") {
            Some(at) => (&address[..after_scheme + at], address[after_scheme + at..].trim_matches('/')),
            None => (address, ""),
        };
        let mut subdir = subdir.to_owned();
        let parse = |url: &str| Url::parse(url).ok().context("its source is not a URL");
        let git = |url: &str| -> Result<Package> {
            let url = parse(url)?;
            let is_known = ["https", "http", "ssh", "git", "file"].contains(&url.scheme());
            ensure!(is_known, "git is not used over {}", code(url.scheme()));
            let reference = query.split('&').find_map(|pair| pair.strip_prefix("ref=")).filter(|name| !name.is_empty());
            let reference = reference.map(|name| percent_decode_str(name).decode_utf8_lossy().into_owned());
            Ok(Package::Git { url, reference })
        };
        let is_host = |host: &str| host.contains('.') && host.split(['.', ':']).all(is_word);
        let package = match (getter, &address.split('/').collect::<Vec<&str>>()[..]) {
            ("" | "git", [host @ ("github.com" | "bitbucket.org"), owner, name, inside @ ..]) => {
                subdir = [inside, &[subdir.as_str()]].concat().join("/").trim_matches('/').to_owned();
                git(&format!("https://{host}/{owner}/{}.git", name.trim_end_matches(".git")))?
            }
            ("git", _) if after_scheme > 0 => git(address)?,
            ("" | "git", [first, ..]) if after_scheme == 0 && first.contains('@') && first.contains(':') => {
                git(&format!("ssh://{}", address.replacen(':', "/", 1).replace("//", "/")))?
            }
            ("", [first, ..]) if ["git:", "ssh:"].contains(first) => git(address)?,
            ("", path @ [_, _, _]) if path.iter().all(|word| is_word(word)) => {
                Package::Registry { host: None, path: path.join("/") }
            }
            ("", [host, path @ ..]) if path.len() == 3 && is_host(host) && path.iter().all(|word| is_word(word)) => {
                Package::Registry { host: Some(host.to_lowercase()), path: path.join("/") }
            }
            ("" | "http" | "https", ["http:" | "https:", ..]) => {
                // `archive` is meant for Terraform, not for the server.
                let kept: Vec<&str> = query.split('&').filter(|pair| !pair.starts_with("archive=")).collect();
                Package::Archive(parse(format!("{address}?{}", kept.join("&")).trim_end_matches('?'))?)
            }
            _ => bail!("regrade reads only registries, git repositories and archives over HTTP"),
        };
        ensure!(subdir.split('/').all(|part| part != ".."), "its folder lies outside its package");
        Ok(Self { package, subdir })
    }
}

/// `vpc-v1.2.3` is the release 1.2.3 among the tags that start with `vpc-v`.
pub fn tagged(tag: &str) -> Option<(&str, Version)> {
    tag.char_indices().find_map(|(at, _)| Some((&tag[..at], tag[at..].parse().ok()?)))
}
