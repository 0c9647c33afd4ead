"""Checks that a conversation's archive is genuine and whole. Status 0: sealed; 1: not; 2: bad use."""

import gzip
import json
import re
import sys
import zlib
from argparse import ArgumentParser
from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm

from splicesig import Key, fold
from verify_lines import UTF16_ADVICE, UTF16_MARKS, base64, refuse, unique, verify_json

KINDS = {"archive", "keys", "text", "data", "leaf", "seal", "branch", "signed", "end"}
SEAL = re.compile(rb"(.*)\n(.*)\n([1-9]\d{0,17})\n(.*)\n(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)\n")
MAX_LINE = 24 << 20


def need(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


@dataclass
class Origin:
    """What has been read of one origin. Of its sequence, only the roots of the complete subtrees are kept."""

    peaks: list[bytes] = field(default_factory=list)
    messages: int = 0
    erased: int = 0
    unsealed: int = 0
    audience: str | None = None
    sealed_at: str | None = None
    branches: int = 0
    unheld: int = 0  # The first line after the last seal that counts, or 0.
    closed: bool = False  # A branch that is longer than the sequence has been seen.

    def append(self, leaf: bytes, line: int) -> None:
        need(not self.closed, "the sequence goes on after a longer branch")
        self.peaks.append(leaf)
        self.messages += 1
        self.unheld = self.unheld or line
        while len(self.peaks) > self.messages.bit_count():
            self.peaks[-2:] = [sha256(b"\x01" + self.peaks[-2] + self.peaks[-1]).digest()]

    def root(self) -> bytes:
        root = self.peaks[-1]
        for peak in reversed(self.peaks[:-1]):
            root = sha256(b"\x01" + peak + root).digest()
        return root

    def seal(self, size: int, root: bytes, time: str, counts: bool) -> None:
        need(size == self.messages and root == self.root(), "the messages above are not those that this seal holds")
        need(not self.closed, "a seal follows a longer branch")
        if counts:
            self.sealed_at = time if self.unheld else max(time, self.sealed_at or "")
            self.unheld = 0

    def branch(self, size: int, root: bytes, time: str, counts: bool) -> None:
        if size > self.messages:
            need(not self.unheld and time <= (self.sealed_at or ""), "a longer branch must follow a seal, no older")
            self.closed = True
        else:
            need(size == self.messages and root != self.root(), "the branch does not contradict the sequence here")
        self.branches += counts


class Audit:
    def __init__(self, keys: list[Key]) -> None:
        self.keys = keys
        self.origins: dict[str, Origin] = {}
        self.documented: set[str] = set()
        self.conversation = self.exporter = ""
        self.digest = sha256()  # Of the lines so far, which the exporter signs.
        self.ended = False

    def take(self, text: bytes, number: int) -> None:
        need(not self.ended, "something follows the end")
        line = json.loads(text.decode(), object_pairs_hook=unique, parse_constant=refuse)
        json.dumps(line, ensure_ascii=False).encode()  # Fails on half a surrogate pair.
        need(len(KINDS & line.keys()) == 1, "a line must be of exactly one kind")
        (kind,) = KINDS & line.keys()
        need((kind == "archive") == (not self.exporter), 'the first line, and no other, must have "archive"')
        value = line[kind]
        match kind:
            case "archive":
                need(repr(value) == "1", "only archives of version 1 are known")
                self.conversation, self.exporter = line["conversation"], fold(line["exporter"])
                need(len(self.conversation.encode()) <= 255, "the conversation's name is too long")
                need(not self.conversation.startswith("splicesig/"), "that is no conversation's name")
            case "keys":
                self.revoke(fold(value["origin"]), value)
            case "text" | "data":
                salt, body = base64(line["salt"]), value.encode() if kind == "text" else base64(value)
                need(len(salt) == 16, "a salt has 16 bytes")
                leaf = sha256(b"\x00" + salt + sha256(body).digest() + self.conversation.encode()).digest()
                self.origin(line).append(leaf, number)
            case "leaf":
                need(len(base64(value)) == 32, "a leaf hash has 32 bytes")
                self.origin(line).append(base64(value), number)
                self.origin(line).erased += 1
            case "seal" | "branch":
                self.seal(kind, value)
            case "signed":
                need(self.is_valid(value, self.conversation), "its key is revoked or was not given")
                self.origin(value).unsealed += 1
            case "end":
                need(self.is_valid(value, "splicesig/archive"), "its key is revoked or was not given")
                need(fold(value["origin"]) == self.exporter, "the end is not the exporter's")
                need(base64(value["digest"]) == self.digest.digest(), "the exporter signed other lines than these")
                self.ended = True
        self.digest.update(text + b"\n")

    def seal(self, kind: str, signed: dict[str, Any]) -> None:
        origin, counts = self.origin(signed), self.is_valid(signed, "splicesig/seal")
        match = SEAL.match(signed["text"].encode() if "text" in signed else base64(signed["data"]))
        if not match:
            raise ValueError("this is not a seal")
        conversation, audience, size, root, time = (part.decode() for part in match.groups())
        need(datetime.fromisoformat(time).year >= 1970 and len(base64(root)) == 32, "this is not a seal")
        need(base64(conversation) == self.conversation.encode(), "the seal is of another conversation")
        need(audience in ("*", self.exporter) and origin.audience in (None, audience), "the audience is wrong")
        origin.audience = audience
        (origin.seal if kind == "seal" else origin.branch)(int(size), base64(root), time, counts)

    def revoke(self, origin: str, document: dict[str, Any]) -> None:
        """An archive's own document can revoke a key, and never add one."""
        revoked = [each["public_key"] for each in document["keys"] if each["status"] == "revoked"]
        revoked += [each["data"] for each in document.get("revocations", [])]
        ids = {sha256(base64(each)).digest()[:8] for each in revoked}
        if own := [key for key in self.keys if key.origin == origin]:
            need(origin not in self.documented and origin not in self.origins, "keys must come once, and first")
            self.documented.add(origin)
            for key in own:
                key.revoked |= key.id in ids

    def is_valid(self, signed: dict[str, Any], context: str) -> bool:
        """Returns False if the key is unknown or revoked, and refuses the archive for any other fault."""
        verdict = verify_json(self.keys, json.dumps(signed).encode())
        need(verdict not in ("malformed", "invalid"), "the signature is damaged")
        need(signed.get("context", "") == context, "this was signed for another context")
        return verdict == "valid"

    def origin(self, members: dict[str, Any]) -> Origin:
        name = fold(members["origin"])
        need(any(key.origin == name for key in self.keys), f"no key was given for {name}")
        return self.origins.setdefault(name, Origin())


def check(keys: list[Key], lines: Iterable[bytes]) -> dict[str, Any]:
    """Returns the report that `splicesig audit` writes. It marks the keys that the archive revokes."""
    audit, number = Audit(keys), 0
    try:
        for number, line in enumerate(lines, start=1):
            need(len(line) <= MAX_LINE, "the line is longer than 24 MiB")
            need(not line.startswith(UTF16_MARKS), UTF16_ADVICE)
            if line.removeprefix(BOM_UTF8).strip(b" \t\r\n"):
                audit.take(line.removeprefix(BOM_UTF8).rstrip(b"\r\n"), number)
        need(audit.ended, "the end is missing")
        number = min((each.unheld for each in audit.origins.values() if each.unheld), default=0)
        need(not number, "no seal that counts holds this message")
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        return {"verdict": "invalid", "reason": f"line {number}: {error}"}
    except (KeyError, TypeError, AttributeError, RecursionError):
        return {"verdict": "invalid", "reason": f"line {number}: a member is missing, or of the wrong type"}
    shown = ("messages", "erased", "unsealed", "audience", "sealed_at")
    return {
        "verdict": "unsealed" if any(each.unsealed or each.branches for each in audit.origins.values()) else "sealed",
        "conversation": audit.conversation,
        "exporter": audit.exporter,
        "branches": sum(each.branches for each in audit.origins.values()),
        "origins": {name: {part: getattr(each, part) for part in shown} for name, each in audit.origins.items()},
    }


def main() -> int:
    parser = ArgumentParser(description=__doc__, epilog="The archive, plain or gzip, comes from standard input.")
    parser.add_argument("keys", nargs="+", metavar="ORIGIN=FILE", help="a PUBLIC KEY in PEM, for each origin")
    keys = []
    for argument in parser.parse_args().keys:
        origin, _, file = argument.partition("=")
        try:
            need(file, "a key is given as ORIGIN=FILE, and the archive on standard input")
            keys.append(Key(origin, Path(file).read_bytes()))
        except (OSError, ValueError, UnsupportedAlgorithm) as error:
            parser.exit(2, f"cannot trust {argument}: {error}\n")
    with open(sys.stdin.fileno(), "rb") as stdin:
        stream = gzip.GzipFile(fileobj=stdin) if stdin.peek(1).startswith(b"\x1f") else stdin
        report = check(keys, iter(lambda: stream.readline(MAX_LINE + 1), b""))
    print(json.dumps(report))
    return 0 if report["verdict"] == "sealed" else 1


if __name__ == "__main__":
    sys.exit(main())
