//! A loopback host that publishes providers, modules and programs by the registries' protocols, and git repositories.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use pgp::composed::{
    DetachedSignature, KeyType, SecretKeyParamsBuilder, SignedPublicKey, SignedSecretKey, SubkeyParamsBuilder,
};
use pgp::crypto::hash::HashAlgorithm;
use pgp::ser::Serialize;
use pgp::types::Password;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{platform, serve, tool};

/// Its services are under `/private`, and want [`REGISTRY_TOKEN`].
pub const PRIVATE_HOST: &str = "registry.example.invalid";
pub const REGISTRY_TOKEN: &str = "registry-token-for-tests";
pub const GIT_TOKEN: &str = "git-token-for-tests";

pub struct Publisher {
    pub url: String,
    key: SignedSecretKey,
    state: Arc<Mutex<State>>,
    repositories: tempfile::TempDir,
}

#[derive(Default)]
struct State {
    files: BTreeMap<String, Bytes>,
    /// The `X-Terraform-Get` of a path.
    locations: BTreeMap<String, String>,
    listings: BTreeMap<String, Vec<Value>>,
    /// Each path, and whether it came with credentials.
    requests: Vec<(String, bool)>,
    /// By a part of the path: the answer, and how many more times it is given.
    faults: BTreeMap<String, (StatusCode, usize)>,
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, options.unix_permissions(0o755)).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn random_program(version: &str) -> Vec<u8> {
    let slot = format!("mirror/registry.terraform.io/hashicorp/random/{version}/{}", platform());
    std::fs::read(tool(&format!("{slot}/terraform-provider-random_v{version}"))).unwrap()
}

impl Publisher {
    pub fn start() -> Self {
        let (state, repositories) = (Arc::<Mutex<State>>::default(), tempfile::tempdir().unwrap());
        let (shared, root) = (state.clone(), repositories.path().to_owned());
        let answer = move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| async move {
            shared.lock().unwrap().requests.push((uri.path().to_owned(), headers.contains_key("authorization")));
            for (part, (status, times)) in &mut shared.lock().unwrap().faults {
                if uri.path().contains(part.as_str()) && *times > 0 {
                    *times -= 1;
                    return status.into_response();
                }
            }
            match uri.path().contains(".git/") {
                true => answer_git(root, &method, &uri, &headers, &body),
                false => shared.lock().unwrap().answer(uri.path(), &headers),
            }
        };
        // As HashiCorp does, it signs with a subkey.
        let subkey = SubkeyParamsBuilder::default().key_type(KeyType::Ed25519Legacy).can_sign(true).build().unwrap();
        let mut key = SecretKeyParamsBuilder::default();
        key.key_type(KeyType::Ed25519Legacy).can_certify(true).primary_user_id("Tests".into()).subkeys(vec![subkey]);
        let key = key.build().unwrap().generate(rand::thread_rng()).unwrap();
        Self { url: serve(|_| axum::Router::new().fallback(answer)), key, state, repositories }
    }

    /// A CLI configuration in which this is every registry.
    pub fn hosts(&self) -> String {
        let hosts =
            [("registry.terraform.io", "public"), ("registry.opentofu.org", "public"), (PRIVATE_HOST, "private")];
        let block = |(host, area): (&str, &str)| {
            let base = format!("{}/{area}", self.url);
            format!(
                "host \"{host}\" {{\n  services = {{\n    \"providers.v1\" = \"{base}/providers/\"\n    \"modules.v1\" = \"{base}/modules/\"\n  }}\n}}\n"
            )
        };
        hosts.map(block).concat()
    }

    pub fn public_key(&self) -> String {
        SignedPublicKey::from(self.key.clone()).to_armored_string(Default::default()).unwrap()
    }

    pub fn put(&self, path: &str, content: impl Into<Bytes>) {
        self.state.lock().unwrap().files.insert(path.to_owned(), content.into());
    }

    pub fn get(&self, path: &str) -> Vec<u8> {
        self.state.lock().unwrap().files[path].to_vec()
    }

    /// Answers the next requests whose path has `part` with `status`.
    pub fn fail(&self, part: &str, status: StatusCode, times: usize) {
        self.state.lock().unwrap().faults.insert(part.to_owned(), (status, times));
    }

    /// For each request whose path has `part`, whether it came with credentials.
    pub fn requests(&self, part: &str) -> Vec<bool> {
        let state = self.state.lock().unwrap();
        state.requests.iter().filter(|(path, _)| path.contains(part)).map(|(_, has_token)| *has_token).collect()
    }

    /// Packages that can be installed and locked, but not started.
    pub fn dummy_provider(&self, provider: &str, version: &str, platforms: &[&str]) {
        let packages =
            platforms.iter().map(|platform| (*platform, format!("{provider} {version} {platform}").into_bytes()));
        self.provider(provider, version, packages.collect());
    }

    /// The real `hashicorp/random`, under any address of that type.
    pub fn random_provider(&self, provider: &str, version: &str) {
        self.provider(provider, version, vec![(&platform(), random_program(version))]);
    }

    pub fn provider(&self, provider: &str, version: &str, programs: Vec<(&str, Vec<u8>)>) {
        let (base, name) = (place("providers", provider), provider.rsplit('/').next().unwrap());
        let (stem, mut sums, mut platforms) = (format!("{name}_{version}"), String::new(), Vec::new());
        for (platform, program) in programs {
            let package = zipped(&[(&format!("terraform-provider-{name}_v{version}"), &program), ("LICENSE", b"")]);
            let (filename, sum) = (format!("{stem}_{platform}.zip"), hex::encode(Sha256::digest(&package)));
            let (os, arch) = platform.split_once('_').unwrap();
            let download = json!({
                "protocols": ["5.0"], "os": os, "arch": arch, "filename": filename, "shasum": sum,
                "download_url": format!("{}/files/{filename}", self.url),
                "shasums_url": format!("{}/files/{stem}_SHA256SUMS", self.url),
                "shasums_signature_url": format!("{}/files/{stem}_SHA256SUMS.sig", self.url),
                "signing_keys": { "gpg_public_keys": [{ "ascii_armor": self.public_key() }] },
            });
            self.put(&format!("{base}/{version}/download/{os}/{arch}"), download.to_string());
            self.put(&format!("/files/{filename}"), package);
            sums += &format!("{sum}  {filename}\n");
            platforms.push(json!({ "os": os, "arch": arch }));
        }
        self.put_signed(&format!("/files/{stem}_SHA256SUMS"), "sig", sums);
        let versions = self.list(&base, json!({ "version": version, "protocols": ["5.0"], "platforms": platforms }));
        self.put(&format!("{base}/versions"), json!({ "versions": versions }).to_string());
    }

    pub fn module(&self, module: &str, version: &str, files: &[(&str, &str)]) {
        let (base, file) = (place("modules", module), format!("/files/{}-{version}.tar.gz", module.replace('/', "-")));
        let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
        for (path, text) in files {
            let mut header = tar::Header::new_gnu();
            header.set_size(text.len() as u64);
            header.set_mode(0o644);
            archive.append_data(&mut header, path, text.as_bytes()).unwrap();
        }
        self.put(&file, archive.into_inner().unwrap().finish().unwrap());
        self.state.lock().unwrap().locations.insert(format!("{base}/{version}/download"), file);
        let versions = self.list(&base, json!({ "version": version }));
        self.put(&format!("{base}/versions"), json!({ "modules": [{ "versions": versions }] }).to_string());
    }

    /// Under `/terraform` or `/tofu`, laid out as each one's makers do.
    pub fn program(&self, name: &str, version: &str, program: &[u8]) {
        let (package, filename) = (zipped(&[(name, program)]), format!("{name}_{version}_{}.zip", platform()));
        let (folder, signature, index, versions) = match name {
            "tofu" => {
                (format!("/tofu/v{version}"), "gpgsig", "api.json", json!([{ "id": version, "files": [filename] }]))
            }
            _ => (format!("/terraform/{version}"), "sig", "index.json", json!({ version: { "version": version } })),
        };
        let sums = format!("{}  {filename}\n", hex::encode(Sha256::digest(&package)));
        self.put_signed(&format!("{folder}/{name}_{version}_SHA256SUMS"), signature, sums);
        self.put(&format!("{folder}/{filename}"), package);
        self.put(&format!("/{name}/{index}"), json!({ "versions": versions }).to_string());
    }

    /// Where the bare repository lies that is served as `/NAME.git`, to those who have [`GIT_TOKEN`].
    pub fn repository(&self, name: &str) -> PathBuf {
        self.repositories.path().join(format!("{name}.git"))
    }

    fn put_signed(&self, path: &str, extension: &str, text: String) {
        let (random, key) = (rand::thread_rng(), &self.key.secret_subkeys[0].key);
        let signature = DetachedSignature::sign_binary_data(
            random,
            key,
            &Password::empty(),
            HashAlgorithm::Sha256,
            text.as_bytes(),
        );
        self.put(&format!("{path}.{extension}"), signature.unwrap().to_bytes().unwrap());
        self.put(path, text);
    }

    fn list(&self, base: &str, release: Value) -> Vec<Value> {
        let mut state = self.state.lock().unwrap();
        let listing = state.listings.entry(base.to_owned()).or_default();
        listing.push(release);
        listing.clone()
    }
}

fn place(kind: &str, address: &str) -> String {
    address
        .strip_prefix(PRIVATE_HOST)
        .map_or_else(|| format!("/public/{kind}/{address}"), |rest| format!("/private/{kind}{rest}"))
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).map_or("", |value| value.to_str().unwrap())
}

impl State {
    fn answer(&self, path: &str, headers: &HeaderMap) -> Response {
        match (self.files.get(path), self.locations.get(path)) {
            _ if path.starts_with("/private/")
                && header(headers, "authorization") != format!("Bearer {REGISTRY_TOKEN}") =>
            {
                StatusCode::UNAUTHORIZED.into_response()
            }
            (Some(file), _) => ([("content-type", "application/json")], file.clone()).into_response(),
            (_, Some(location)) => (StatusCode::NO_CONTENT, [("x-terraform-get", location.clone())]).into_response(),
            _ => StatusCode::NOT_FOUND.into_response(),
        }
    }
}

fn answer_git(root: PathBuf, method: &Method, uri: &Uri, headers: &HeaderMap, body: &[u8]) -> Response {
    let login =
        BASE64_STANDARD.decode(header(headers, "authorization").trim_start_matches("Basic ")).unwrap_or_default();
    if !login.ends_with(format!(":{GIT_TOKEN}").as_bytes()) {
        return (StatusCode::UNAUTHORIZED, [("www-authenticate", "Basic realm=\"git\"")]).into_response();
    }
    let mut backend = Command::new("git");
    backend.arg("http-backend").env("GIT_PROJECT_ROOT", root).envs([
        ("GIT_HTTP_EXPORT_ALL", "1"),
        ("REMOTE_USER", "someone"),
        ("REQUEST_METHOD", method.as_str()),
        ("PATH_INFO", uri.path()),
        ("QUERY_STRING", uri.query().unwrap_or_default()),
        ("CONTENT_LENGTH", &body.len().to_string()),
        ("CONTENT_TYPE", header(headers, "content-type")),
        ("HTTP_CONTENT_ENCODING", header(headers, "content-encoding")),
    ]);
    let mut child = backend.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(body).unwrap();
    let output = child.wait_with_output().unwrap().stdout;
    let split = output.windows(4).position(|window| window == b"\r\n\r\n").unwrap();
    let head = String::from_utf8_lossy(&output[..split]).into_owned();
    let kind = head.lines().find_map(|line| line.strip_prefix("Content-Type: ")).unwrap_or("text/plain");
    ([("content-type", kind)], output[split + 4..].to_vec()).into_response()
}
