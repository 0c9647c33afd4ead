"""Runs both verifiers against the vectors, the edge cases, and what `splicesig sign` writes."""

import json
import subprocess
import sys
import time
from base64 import b64decode
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import archives
import chromium
import edges
from cases import ORIGIN, ROOT, Case, vectors
from gateways import Gateway
from splicesig import Key, Message, verify
from verify_lines import verify_json

ALGORITHMS = ["ed25519", "ecdsa-p256", "ecdsa-p384", "rsa-2048", "dsa-2048", "ml-dsa-44", "ml-dsa-65", "ml-dsa-87"]
MESSAGES = [b"hello", b"", "café 😀".encode(), b"\xff\x00", b'"\\', b"last"]

Result = tuple[str, object, object]  # A name, what was expected, and what came.


def splicesig(*arguments: str | Path, stdin: bytes = b"", status: int = 0) -> bytes:
    done = subprocess.run([ROOT / "splicesig", *arguments], input=stdin, capture_output=True, check=False)
    if done.returncode != status:
        sys.exit(f"splicesig {arguments[0]} ended with status {done.returncode}: {done.stderr.decode()}")
    return done.stdout


def signed(algorithm: str, folder: Path) -> list[Case]:
    name = folder / algorithm
    splicesig("keygen", "--algorithm", algorithm, "--out", name)
    options = ["--key", f"{name}.key", "--origin", ORIGIN, "--context", "room", "--batch", "2"]
    lines = [line.decode() for line in splicesig("sign", *options, stdin=b"\n".join(MESSAGES)).splitlines()]
    expected = ["valid"] * len(MESSAGES) + ["invalid"]
    lines.append(lines[0].replace("hello", "jello"))
    key = Path(f"{name}.pub").read_text()
    return [
        Case(f"{algorithm}, line {number}", key, verdict, line, in_browser=algorithm != "dsa-2048")
        for number, (line, verdict) in enumerate(zip(lines, expected, strict=True), start=1)
    ]


def resealed(folder: Path) -> list[Case]:
    """What a gateway reads out under a key that has signed only the seals, of two blocks."""
    gateway = Gateway(folder, ORIGIN)
    try:
        gateway.start()
        for first in range(0, 260, 20):
            gateway.send("room", None, *({"text": f"message {first + i}"} for i in range(20)))
        gateway.command("key rotate", "--algorithm", "ml-dsa-65")
        key = (gateway.path / "signing.pub").read_text()
        deadline = time.monotonic() + 60
        while True:
            read = gateway.read_sealed("room")
            cases = [Case(f"resealed: {each['text']}", key, "valid", json.dumps(each)) for each in read]
            assert len(cases) == 260
            if in_python(cases[-1]) == "valid" or time.monotonic() > deadline:
                return cases
            time.sleep(0.2)
    finally:
        gateway.kill()


def in_python(case: Case) -> str:
    try:
        keys = [Key(case.trusted_for, case.key.encode(), revoked=case.revoked)]
    except ValueError:
        return "key refused"
    if case.line is not None:
        return verify_json(keys, case.line.encode())
    messages = [Message(sha256(b64decode(each["data"])).digest(), each["context"]) for each in case.messages]
    return verify(keys, case.origin, messages, b64decode(case.signature))


def in_java(cases: list[Case], folder: Path) -> Iterator[Result]:
    key = folder / "edges.pub"
    key.write_text(cases[0].key)
    output = splicesig("verify", "--key", f"{ORIGIN}={key}", stdin=joined(cases), status=1)
    for case, verdict in zip(cases, verdicts(output), strict=True):
        yield f"splicesig verify: {case.name}", case.expected, verdict


def as_command(cases: list[Case], key: Path) -> Iterator[Result]:
    def run(key: Path, stdin: bytes) -> tuple[int, list[str]]:
        command = [sys.executable, str(ROOT / "src/examples/python/verify_lines.py"), ORIGIN, str(key)]
        done = subprocess.run(command, input=stdin, capture_output=True, check=False)
        return done.returncode, verdicts(done.stdout)

    expected = [case.expected for case in cases]
    from_windows = b"\xef\xbb\xbf" + joined(cases[:-1]).replace(b"\n", b"\r\n\r\n")
    yield "verify_lines.py: all valid", (0, expected[:-1]), run(key, from_windows)
    yield "verify_lines.py: one invalid", (1, expected), run(key, joined(cases))
    yield "verify_lines.py: not UTF-8", (1, ["malformed"]), run(key, b"\xff")
    yield "verify_lines.py: UTF-16", (2, []), run(key, joined(cases).decode().encode("utf-16"))
    yield "verify_lines.py: a private key", (2, []), run(key.with_suffix(".key"), joined(cases))


def joined(cases: list[Case]) -> bytes:
    return "".join(f"{case.line}\n" for case in cases).encode()


def verdicts(output: bytes) -> list[str]:
    return [json.loads(line)["verdict"] for line in output.splitlines()]


def results(folder: Path) -> Iterator[Result]:
    lines = list(edges.lines())
    yield from in_java(lines, folder)
    with ThreadPoolExecutor(2) as pool:
        real = list(pool.map(lambda algorithm: signed(algorithm, folder), ALGORITHMS))
    yield from as_command(real[0], folder / f"{ALGORITHMS[0]}.pub")

    yield from archives.results()

    cases = [*vectors(), *archives.cut(), *resealed(folder), *lines, *edges.keys(), *edges.ecdsa()]
    cases += [case for each in real for case in each]
    for case, answer in zip(cases, chromium.answers(cases), strict=True):
        yield f"Python: {case.name}", case.expected, in_python(case)
        yield f"Chromium: {case.name}", case.expected if case.in_browser else "key refused", answer


def main() -> int:
    with TemporaryDirectory() as folder:
        outcomes = list(results(Path(folder)))
    failures = [
        f"{name}: expected {expected}, got {actual}" for name, expected, actual in outcomes if expected != actual
    ]
    print(*failures, f"{len(outcomes) - len(failures)} passed, {len(failures)} failed", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
