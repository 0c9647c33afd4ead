"""Prints a verdict for each line that `splicesig sign` wrote. Status 0: all valid; 1: not; 2: bad use."""

import json
import sys
from argparse import ArgumentParser
from base64 import b64decode, b64encode
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm

from splicesig import Key, Message, Verdict, require, verify

UTF16_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE)
UTF16_ADVICE = "this is UTF-16, as PowerShell writes it; convert it with: iconv -f UTF-16 -t UTF-8 FILE > NEW"


def verify_json(keys: Iterable[Key], line: bytes) -> Verdict:
    """Checks one signed message in format 1's JSON."""
    try:
        members = json.loads(line.decode(), object_pairs_hook=unique, parse_constant=refuse)
        json.dumps(members, ensure_ascii=False).encode()  # Fails on half a surrogate pair.
        (kind,) = {"text", "data", "digest"} & members.keys()
        origin, body, signature = members["origin"], members[kind], members["signature"]
        context = members.get("context", "")
        require(all(isinstance(value, str) for value in (origin, body, signature, context)))
        body = body.encode() if kind == "text" else base64(body)
        message = Message(body if kind == "digest" else sha256(body).digest(), context)
        signature = base64(signature)
    except (ValueError, KeyError, AttributeError, RecursionError):
        return "malformed"
    verdict = verify(keys, origin, [message], signature)
    # A gateway marks a message whose key it has stopped trusting. Nobody signs the mark, so it only lowers a verdict.
    return "revoked" if verdict == "valid" and members.get("revoked") is True else verdict


def base64(text: str) -> bytes:
    value = b64decode(text)
    require(b64encode(value).decode() == text)
    return value


def unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    require(len(members) == len(pairs))
    return members


def refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


def main() -> int:
    parser = ArgumentParser(description=__doc__, epilog="The lines come from standard input.")
    parser.add_argument("origin")
    parser.add_argument("key", type=Path, help="the origin's PUBLIC KEY, in PEM")
    arguments = parser.parse_args()
    try:
        pem = arguments.key.read_bytes()
        if pem.startswith(UTF16_MARKS):
            raise ValueError(UTF16_ADVICE)
        keys = [Key(arguments.origin, pem)]
    except (OSError, ValueError, UnsupportedAlgorithm) as error:
        parser.exit(2, f"cannot trust {arguments.key} for {arguments.origin}: {error}\n")
    status = 0
    for number, line in enumerate(sys.stdin.buffer, start=1):
        if number == 1 and line.startswith(UTF16_MARKS):
            parser.exit(2, f"standard input: {UTF16_ADVICE}\n")
        if line.strip():
            verdict = verify_json(keys, line.removeprefix(BOM_UTF8))
            print(json.dumps({"line": number, "verdict": verdict}), flush=True)
            status |= verdict != "valid"
    return status


if __name__ == "__main__":
    sys.exit(main())
