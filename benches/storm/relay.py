"""Stands between the forge and the processes, as a load balancer that drops and repeats deliveries."""

import http.server
import random
import threading
import urllib.request
from collections import Counter
from typing import Any

from rig import Rig

DROPPED, REPEATED = 0.2, 0.3


class Relay:
    def __init__(self, rig: Rig, seed: int, tally: Counter[str]) -> None:
        self.targets: list[str] = []
        self.dice, self.tally = random.Random(seed), tally
        relay = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def log_message(self, *_: Any) -> None:
                pass

            def do_POST(self) -> None:
                relay._pass_on(self.path, dict(self.headers), self.rfile.read(int(self.headers["Content-Length"])))
                self.send_response(202)
                self.end_headers()

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        rig.cleanup.callback(server.shutdown)

    def _pass_on(self, path: str, headers: dict[str, str], body: bytes) -> None:
        self.tally["deliveries"] += 1
        fate, delays = self.dice.random(), [0.0]
        if fate < DROPPED:
            self.tally["deliveries dropped"] += 1
            return
        if fate < DROPPED + REPEATED:
            self.tally["deliveries repeated, at once and later"] += 1
            delays += [0.0, self.dice.uniform(1, 10)]
        for delay in delays:
            request = urllib.request.Request(self.dice.choice(self.targets) + path, body, headers)
            timer = threading.Timer(delay, self._send, [request])
            timer.daemon = True
            timer.start()

    def _send(self, request: urllib.request.Request) -> None:
        try:
            urllib.request.urlopen(request, timeout=20).read()
        except OSError:
            self.tally["copies that met a process or a database that was down"] += 1
