"""Real gateways on loopback, each a process that serves the chat page."""

import json
import os
import re
import subprocess
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from cases import ROOT


class Gateway:
    def __init__(self, folder: Path, origin: str) -> None:
        self.origin = origin
        self.path = folder / origin
        self.url = ""
        self._process: subprocess.Popen[str] | None = None
        self.command("init", "--origin", origin, "--listen", "127.0.0.1:0")
        self._set("seal_after_seconds", 86_400)  # So that a message is sealed only when a test asks.
        self.token = (self.path / "token").read_text().strip()

    def command(self, name: str, *options: str | Path) -> str:
        command: list[str | Path] = [ROOT / "splicesig", *name.split(), self.path, *options]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def add_peer(self, peer: "Gateway") -> None:
        self.command("peer add", "--origin", peer.origin, "--key", peer.path / "signing.pub", "--url", peer.url)
        deadline = time.monotonic() + 60
        while not json.loads(self._call("/v1/status"))["peers"]:
            assert time.monotonic() < deadline, f"{self.origin} has not noticed its peer"
            time.sleep(0.05)

    def start(self, **variables: str) -> None:
        """Starts on a free port, and from then on keeps to that one."""
        log = self.path.with_suffix(".log")
        with log.open("w") as errors:
            command = [str(ROOT / "splicesig"), "serve", str(self.path)]
            environment = os.environ | variables
            self._process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True, env=environment)
        assert self._process.stdout
        with self._process.stdout as output:
            self.url = output.readline().strip()
        assert self.url, log.read_text()
        self._set("listen", self.url.removeprefix("http://"))

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def send(self, conversation: str, to: "Gateway | None", *contents: dict[str, str]) -> None:
        messages = [{"conversation": conversation, "to": [to.origin] if to else [], **content} for content in contents]
        self._call("/v1/messages", json.dumps({"messages": messages}).encode())

    def add_members(self, conversation: str, *members: "Gateway") -> None:
        change = {"conversation": conversation, "add": [member.origin for member in members]}
        self._call("/v1/members", json.dumps(change).encode())

    def read_sealed(self, conversation: str) -> list[dict[str, object]]:
        self._call("/v1/seal", b"{}")
        return list(json.loads(self._call(f"/v1/messages?conversation={conversation}&limit=1000"))["messages"])

    def seal(self, conversation: str) -> None:
        self._call("/v1/seal", json.dumps({"conversation": conversation}).encode())

    def erase(self, conversation: str, *texts: str) -> None:
        page = json.loads(self._call("/v1/messages?" + urlencode({"conversation": conversation, "limit": 1000})))
        named = [{"origin": it["origin"], "leaf": it["leaf"]} for it in page["messages"] if it.get("text") in texts]
        self._call("/v1/erase", json.dumps({"conversation": conversation, "messages": named}).encode())

    def _call(self, path: str, body: bytes | None = None) -> bytes:
        request = Request(self.url + path, body, {"Authorization": f"Bearer {self.token}"})
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return bytes(response.read())

    def _set(self, name: str, value: str | int) -> None:
        settings = self.path / "splicesig.toml"
        line = f"{name} = {json.dumps(value, ensure_ascii=False)}"
        settings.write_text(re.sub(rf"(?m)^(# )?{name} = .*", lambda _: line, settings.read_text(), count=1))
