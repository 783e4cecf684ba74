"""500 pushes a second for a minute, to one process whose workers are busy with the scans that they start."""

import asyncio
import hmac
import json
import statistics
import time
from collections.abc import Iterator
from typing import Any

from rig import Rig, Row
from rig.gitea import WEBHOOK_SECRET, Gitea
from rig.postgres import Postgres
from rig.process import eventually
from rig.service import Service

RATE, SECONDS, REPOSITORIES = 500, 60, 40

CODE = """terraform {
  required_providers {
    random = {
      source  = "hashicorp/random"
      version = "3.1.0"
    }
  }
}

resource "random_pet" "site" {}
"""

Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Sender:
    """Keeps to the clock whatever the answers do, so a slow one delays no other and hides nothing."""

    def __init__(self, port: int, repositories: list[Any]) -> None:
        self.port = port
        self.idle: list[Connection] = []
        pushes = ({"ref": "refs/heads/main", "repository": repository} for repository in repositories)
        self.bodies = [json.dumps(push).encode() for push in pushes]

    async def send_all(self) -> list[tuple[int, float]]:
        started, pending = time.monotonic(), []
        for number in range(RATE * SECONDS):
            due = started + number / RATE
            await asyncio.sleep(due - time.monotonic())
            pending.append(asyncio.create_task(self._send(number, due)))
        return [await task for task in pending]

    async def _send(self, number: int, due: float) -> tuple[int, float]:
        """The status, and the seconds from when it was due."""
        body = self.bodies[number % len(self.bodies)]
        head = [
            "POST /webhooks/gitea HTTP/1.1",
            "Host: 127.0.0.1",
            "X-Gitea-Event: push",
            f"X-Gitea-Delivery: load-{number}",
            f"X-Gitea-Signature: {hmac.new(WEBHOOK_SECRET.encode(), body, 'sha256').hexdigest()}",
            f"Content-Length: {len(body)}",
        ]
        reader, writer = self.idle.pop() if self.idle else await asyncio.open_connection("127.0.0.1", self.port)
        writer.write("\r\n".join([*head, "", ""]).encode() + body)
        answer = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        await reader.readexactly(int(answer.partition("content-length:")[2].split()[0]))
        self.idle.append((reader, writer))
        return int(answer.split()[1]), time.monotonic() - due


def measure(rig: Rig) -> Iterator[Row]:
    gitea, postgres = Gitea(rig), Postgres(rig)
    names = [f"busy-{number}" for number in range(REPOSITORIES)]
    gitea.create(names, {"main.tf": CODE})
    repositories = [gitea.api("GET", f"repos/acme/{name}") for name in names]
    service = Service(rig, f'[database]\nurl = "{postgres.url}"\n{gitea.forge_table()}')
    service.start()
    answers = asyncio.run(Sender(service.port, repositories).send_all())

    def count(rows: str) -> int:
        return int(postgres.query(f"SELECT count(*) FROM {rows}"))

    waiting, proved = count("graphile_worker.jobs"), count("proofs")
    eventually("the queue to empty", lambda: count("graphile_worker.jobs") == 0, 600)
    if not waiting or not proved or any(len(gitea.pulls(name)) != 1 for name in names):
        raise RuntimeError(f"the workers were not busy, or did not finish: {waiting} jobs waited, {proved} proofs")
    accepted = sum(status == 202 for status, _ in answers)
    lost = len(answers) - min(accepted, count("deliveries WHERE id LIKE 'load-%'"))
    percentiles = statistics.quantiles((seconds * 1000 for _, seconds in answers), n=100)
    figure = f"{lost} of {len(answers):,} lost; median {percentiles[49]:.0f} ms, 99% within {percentiles[98]:.0f} ms"
    measured = f"Webhooks at {RATE} a second, beside {proved} proofs"
    yield Row(measured, figure, "none; 100 ms", lost == 0 and percentiles[98] <= 100)
