//! A remote's references, in one request. libgit2 would first ask without the token, and on a new connection each time.

use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use git2::{Oid, Repository};
use gix_packetline::decode::{Stream, streaming};
use http::StatusCode;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

#[derive(Default)]
pub struct Listing {
    /// What HEAD points to.
    pub head: Option<String>,
    pub references: Vec<(String, Oid)>,
}

pub async fn list(url: &Url, login: Option<&(String, SecretString)>) -> Result<Listing> {
    static CLIENT: OnceLock<reqwest::Client> = OnceLock::new();
    // It follows redirects, but takes the token to no other host.
    let client = match CLIENT.get() {
        Some(client) => client,
        None => crate::registry::client_builder().build().map(|client| CLIENT.get_or_init(|| client))?,
    };
    let mut request = client.get(format!("{}/info/refs?service=git-upload-pack", url.as_str().trim_end_matches('/')));
    if let Some((user, password)) = login {
        request = request.basic_auth(user, Some(password.expose_secret()));
    }
    let response = request.send().await.map_err(reqwest::Error::without_url)?;
    ensure!(response.status() != StatusCode::UNAUTHORIZED, "the server wants a valid token");
    ensure!(response.status().is_success(), "the server answers {}", response.status());
    parse(&response.bytes().await?).context("the answer is not that of a git server")
}

pub fn list_in_place(repository: &Repository) -> Result<Listing> {
    let text = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
    let head = repository.find_reference("HEAD")?.symbolic_target_bytes().map(text);
    ensure!(head.is_some(), "no branch is checked out");
    let references = repository.references()?.flatten();
    let references = references.filter_map(|reference| Some((text(reference.name_bytes()), reference.target()?)));
    Ok(Listing { head, references: references.collect() })
}

fn parse(mut rest: &[u8]) -> Result<Listing> {
    let (mut listing, mut is_complete) = (Listing::default(), false);
    while !rest.is_empty() {
        let Ok(Stream::Complete { line, bytes_consumed }) = streaming(rest) else { bail!("a line is malformed") };
        rest = &rest[bytes_consumed..];
        is_complete = line.as_slice().is_none();
        let line = String::from_utf8_lossy(line.as_slice().unwrap_or_default());
        let (reference, capabilities) = line.trim_end().split_once('\0').unwrap_or((line.trim_end(), ""));
        let head = capabilities.split(' ').find_map(|capability| capability.strip_prefix("symref=HEAD:"));
        listing.head = listing.head.or(head.map(str::to_owned));
        match reference.split_once(' ') {
            None | Some(("#" | "shallow", _)) => {}
            Some((tip, name)) => listing.references.push((name.to_owned(), tip.parse()?)),
        }
    }
    // Branches that were cut off would be taken for deleted.
    ensure!(is_complete, "it ends early");
    Ok(listing)
}

#[test]
fn a_listing_is_read_whole_or_not_at_all() {
    let tip = "0123456789012345678901234567890123456789";
    let line = |text: String| format!("{:04x}{text}", text.len() + 4);
    let references = line(format!("{tip} HEAD\0thin-pack symref=HEAD:refs/heads/trunk agent=git\n"))
        + &line(format!("{tip} refs/heads/trunk\n"));
    let whole = format!("001e# service=git-upload-pack\n0000{references}0000");
    let listing = parse(whole.as_bytes()).unwrap();
    assert_eq!(listing.head.as_deref(), Some("refs/heads/trunk"));
    assert_eq!(listing.references[1], ("refs/heads/trunk".to_owned(), tip.parse().unwrap()));
    for broken in [&whole[..whole.len() - 4], &whole[..whole.len() - 9], "", "<!DOCTYPE html>"] {
        assert!(parse(broken.as_bytes()).is_err(), "{broken}");
    }
}
