"""Runs the archive checker against the vectors, and the verifier against signatures cut from a seal."""

import gzip
import json
import subprocess
import sys
from base64 import b64encode
from collections.abc import Iterator

from cryptography.hazmat.primitives import serialization

from cases import ORIGIN, ROOT, Case
from check_archive import check
from splicesig import Key

VECTORS = ROOT / "core/src/test/resources/history-v1"
ORIGINS = (ORIGIN, "b.example")


def cut() -> list[Case]:
    """The library's tests show that it cuts exactly these."""
    key = (VECTORS / f"{ORIGIN}.pub").read_text()
    signed = json.loads((VECTORS / "block.json").read_bytes())["cut"]
    return [Case(f"cut from a seal: {each['text']}", key, "valid", json.dumps(each)) for each in signed]


def report(lines: list[bytes]) -> dict[str, object]:
    return check([Key(origin, (VECTORS / f"{origin}.pub").read_bytes()) for origin in ORIGINS], lines)


def as_command(archive: bytes, *more: str) -> tuple[int, object]:
    keys = [f"{origin}={VECTORS / origin}.pub" for origin in ORIGINS]
    command = [sys.executable, str(ROOT / "src/examples/python/check_archive.py"), *keys, *more]
    done = subprocess.run(command, input=archive, capture_output=True, check=False)
    return done.returncode, json.loads(done.stdout or "{}").get("verdict")


def revoking() -> bytes:
    key = serialization.load_pem_public_key((VECTORS / f"{ORIGIN}.pub").read_bytes())
    der = key.public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    listed = {"public_key": b64encode(der).decode(), "status": "revoked"}
    return json.dumps({"keys": {"format": 1, "origin": ORIGIN, "keys": [listed]}}).encode()


def results() -> Iterator[tuple[str, object, object]]:
    for case in json.loads((VECTORS / "cases.json").read_bytes()):
        found = report((VECTORS / case["file"]).read_bytes().splitlines(keepends=True))
        found.pop("reason", None)
        yield f"check_archive.py: {case['file']}", case["report"], found

    # These lines are not signed again, so it is the reason that shows which rule caught them.
    first, *rest = (VECTORS / "signed.jsonl").read_bytes().splitlines()
    for line, cause in [
        (revoking(), "its key is revoked"),
        (b'{"origin":"a.example","leaf":"","text":"pay 99"}', "line 2: a line must be of exactly one kind"),
        (b'{"seal":7}', "line 2: a member is missing"),
        (rest[0].replace(b"a.example", b"c.example"), "line 2: no key was given for c.example"),
    ]:
        yield f"check_archive.py: {cause}", True, cause in str(report([first, line, *rest]).get("reason"))

    whole = (VECTORS / "whole.jsonl").read_bytes()
    yield "check_archive.py: plain", (0, "sealed"), as_command(whole)
    yield "check_archive.py: gzip", (0, "sealed"), as_command(gzip.compress(whole))
    yield "check_archive.py: gzip, cut short", (1, "invalid"), as_command(gzip.compress(whole)[:-1])
    yield "check_archive.py: an edited space", (1, "invalid"), as_command(whole.replace(b":", b": ", 1))
    yield "check_archive.py: a file in place of a key", (2, None), as_command(whole, "whole.jsonl")
