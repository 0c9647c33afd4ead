"""A case, and those in the format's vectors."""

import json
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
ORIGIN = "a.example"


@dataclass(frozen=True)
class Case:
    """A line of JSON, or else an origin, messages and a signature as the vectors spell them."""

    name: str
    key: str
    expected: str  # A verdict, or "key refused".
    line: str | None = None
    origin: str = ORIGIN
    messages: list[dict[str, str]] = field(default_factory=list)
    signature: str = ""
    trusted_for: str = ORIGIN
    revoked: bool = False
    in_browser: bool = True  # If not, WebCrypto lacks the algorithm, and must refuse the key.


def vectors() -> list[Case]:
    file = json.loads((ROOT / "core/src/test/resources/format-v1.json").read_bytes())
    return [
        Case(
            f"vector: {case['name']}",
            file["keys"][case["trusted_key"]],
            case["verdict"],
            origin=case["origin"],
            messages=case["messages"],
            signature=case["signature"],
            # No key can be trusted for an origin that breaks the rule.
            trusted_for=ORIGIN if case["verdict"] == "malformed" else case["origin"],
        )
        for case in file["cases"]
    ]
