"""A provider registry, by its published protocol: signed packages for five platforms."""

import base64
import hashlib
import http.server
import json
import shutil
import threading
import zipfile
from pathlib import Path
from typing import Any

from . import Rig
from .process import output_of

PLATFORMS = ("linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64", "windows_amd64")


class Registry:
    def __init__(self, rig: Rig, releases: dict[str, dict[str, Path]]) -> None:
        """`releases` has the program of each version of each of HashiCorp's providers."""
        self.rig, self.releases, self.files = rig, releases, rig.folder("registry")
        self.keyring = rig.folder("keys")
        self.keyring.chmod(0o700)
        self._gpg("--passphrase=", "--quick-generate-key", "Publisher <publisher@regrade.invalid>", "rsa2048", "sign")
        rig.cleanup.callback(output_of, ["gpgconf", f"--homedir={self.keyring}", "--kill", "all"])
        self.key = self._gpg("--armor", "--export")
        for name, versions in releases.items():
            for version, program in versions.items():
                self._publish(name, version, program)
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        rig.cleanup.callback(server.shutdown)

    def cli_configuration(self) -> Path:
        """Puts this registry in the place of HashiCorp's."""
        path, services = self.files / "terraformrc", f'"providers.v1" = "{self.url}/v1/providers/"'
        path.write_text(f'host "registry.terraform.io" {{\nservices = {{\n{services}\n}}\n}}\n')
        return path

    def lock_hashes(self, name: str, version: str) -> list[str]:
        """What `terraform init` writes on Linux."""
        with zipfile.ZipFile(self.files / archive(name, version, PLATFORMS[0])) as package:
            sums = {member: sha256(zipfile.Path(package, member)) for member in sorted(package.namelist())}
        listing = "".join(f"{digest}  {member}\n" for member, digest in sums.items())
        contents = base64.b64encode(hashlib.sha256(listing.encode()).digest()).decode()
        return [f"h1:{contents}", *sorted(f"zh:{digest}" for digest in self._sums(name, version).values())]

    def _gpg(self, *arguments: str) -> str:
        return output_of(["gpg", "--batch", f"--homedir={self.keyring}", *arguments])

    def _publish(self, name: str, version: str, program: Path) -> None:
        common, sums = self.files / "common.zip", self.files / checksums(name, version)
        with zipfile.ZipFile(common, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
            package.write(program, f"terraform-provider-{name}_v{version}")
        paths = [self.files / archive(name, version, platform) for platform in PLATFORMS]
        for path, platform in zip(paths, PLATFORMS, strict=True):
            shutil.copy(common, path)
            with zipfile.ZipFile(path, "a") as package:
                package.writestr("PLATFORM", platform)
        sums.write_text("".join(f"{sha256(path)}  {path.name}\n" for path in paths))
        self._gpg("--detach-sign", str(sums))

    def _sums(self, name: str, version: str) -> dict[str, str]:
        lines = (self.files / checksums(name, version)).read_text().splitlines()
        return {file: digest for digest, file in map(str.split, lines)}

    def _document(self, path: list[str]) -> object:
        match path:
            case [".well-known", "terraform.json"]:
                return {"providers.v1": "/v1/providers/"}
            case ["v1", "providers", "hashicorp", name, "versions"] if name in self.releases:
                platforms = [dict(zip(("os", "arch"), each.split("_"), strict=True)) for each in PLATFORMS]
                listed = {"protocols": ["5.0"], "platforms": platforms}
                return {"versions": [{"version": version, **listed} for version in self.releases[name]]}
            case ["v1", "providers", "hashicorp", name, version, "download", system, arch]:
                file, sums = archive(name, version, f"{system}_{arch}"), f"{self.url}/{checksums(name, version)}"
                if not (self.files / file).exists():
                    return None
                return {
                    "protocols": ["5.0"],
                    "os": system,
                    "arch": arch,
                    "filename": file,
                    "download_url": f"{self.url}/{file}",
                    "shasum": self._sums(name, version)[file],
                    "shasums_url": sums,
                    "shasums_signature_url": f"{sums}.sig",
                    "signing_keys": {"gpg_public_keys": [{"ascii_armor": self.key}]},
                }
        return None

    def _handler(self) -> type[http.server.BaseHTTPRequestHandler]:
        registry = self

        class Handler(http.server.SimpleHTTPRequestHandler):
            def __init__(self, *arguments: Any) -> None:
                super().__init__(*arguments, directory=registry.files)

            def log_message(self, *_: Any) -> None:
                pass

            def do_GET(self) -> None:
                document = registry._document(self.path.strip("/").split("/"))
                if document is None:
                    return super().do_GET()
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(document).encode())

        return Handler


def archive(name: str, version: str, platform: str) -> str:
    return f"terraform-provider-{name}_{version}_{platform}.zip"


def checksums(name: str, version: str) -> str:
    return f"terraform-provider-{name}_{version}_SHA256SUMS"


def sha256(path: Path | zipfile.Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()
