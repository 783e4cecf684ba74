"""Real servers on loopback, and the means to measure a process. The benchmarks and the fault run share it."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """One line of the results. Without a target, it only reports."""

    measure: str
    figure: str
    target: str = ""
    holds: bool = True


@dataclass
class Rig:
    regrade: Path
    tools: Path
    work: Path
    # Stops the servers that were started on this rig.
    cleanup: ExitStack = field(default_factory=ExitStack)

    def folder(self, name: str) -> Path:
        """A new one, which Postgres' user can pass through."""
        path = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self.work))
        path.chmod(0o755)
        return path

    def mirror(self) -> Path:
        """A Terraform CLI configuration that takes the real providers from the tools' mirror."""
        path = self.work / "mirror.tfrc"
        path.write_text(f'provider_installation {{\nfilesystem_mirror {{\npath = "{self.tools}/mirror"\n}}\n}}\n')
        return path

    def environment(self, **more: str) -> dict[str, str]:
        """For regrade and terraform. Nothing of the caller's credentials or proxies is in it."""
        return {
            "PATH": f"{self.tools}/bin:/usr/local/bin:/usr/bin:/bin",
            "HOME": str(self.work),
            "TF_CLI_CONFIG_FILE": str(self.mirror()),
            "CHECKPOINT_DISABLE": "1",
            "AWS_EC2_METADATA_DISABLED": "true",
            **more,
        }


@contextmanager
def open_rig() -> Iterator[Rig]:
    """Takes the binary from `REGRADE_BINARY`. After a failure, or with `REGRADE_KEEP`, the logs stay."""
    work = Path(tempfile.mkdtemp(prefix="regrade-rig-"))
    work.chmod(0o755)
    rig = Rig(Path(os.environ["REGRADE_BINARY"]).resolve(), Path(os.environ["REGRADE_TOOLS"]), work)
    try:
        with rig.cleanup:
            yield rig
    except BaseException as error:
        error.add_note(f"The logs are in {work}")
        raise
    if not os.environ.get("REGRADE_KEEP"):
        shutil.rmtree(work)


def write_files(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
