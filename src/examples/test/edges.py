"""Cases that the vectors lack and that no ordinary signer writes."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import replace
from hashlib import sha256

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from cases import ORIGIN, Case

KEY = ed25519.Ed25519PrivateKey.from_private_bytes(bytes(32))
SALT, TREE_ID, STUB = b"s" * 16, b"t" * 16, b"h" * 32


def b64(value: bytes) -> str:
    return b64encode(value).decode()


def pem(key: PublicKeyTypes) -> str:
    return key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode()


def varint(n: int) -> bytes:
    return bytes([n]) if n < 0x80 else bytes([n & 0x7F | 0x80]) + varint(n >> 7)


def put(field: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(field << 3) + varint(value)
    return varint(field << 3 | 2) + varint(len(value)) + value


def last_leaf(
    size: int = 1,
    text: str = "hi",
    context: str = "",
    key: PublicKeyTypes | None = None,
    sign: Callable[[bytes], bytes] = KEY.sign,
) -> list[bytes]:
    """Returns the fields that sign a tree's last leaf, which has a stub on its left for each bit of its index."""
    root = sha256(b"\x00" + SALT + sha256(text.encode()).digest() + context.encode()).digest()
    stubs = (size - 1).bit_count()
    for _ in range(stubs):
        root = sha256(b"\x01" + STUB + root).digest()
    der = (key or KEY.public_key()).public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    signature = sign(f"{ORIGIN}/splicesig/v1/{TREE_ID.hex()}\n{size}\n{b64(root)}\n".encode())
    values: list[int | bytes] = [
        1,
        sha256(der).digest()[:8],
        TREE_ID,
        size,
        varint(size - 1),
        SALT,
        b"",
        STUB * stubs,
        signature,
    ]
    return [put(field, value) for field, value in enumerate(values, start=1)]


def line(fields: list[bytes], **members: object) -> str:
    """Returns the JSON of a signed message. A member that is given as ... is left out."""
    members = {"origin": ORIGIN, "text": "hi", "signature": b64(b"".join(fields))} | members
    return json.dumps({name: value for name, value in members.items() if value is not ...})


def lines() -> Iterator[Case]:
    """Yields lines under one key, so that `splicesig verify` can confirm what is expected of them."""
    good = last_leaf()
    replaced = "\N{REPLACEMENT CHARACTER}"
    valid = {
        "plain": line(good),
        **{f"a size of {size}": line(last_leaf(size)) for size in (2**31 + 1, 2**32, 2**32 + 5, 2**40)},
        "fields in reverse": line(good[::-1]),
        "the last of two values": line([put(4, 9), put(2, b"x"), *good]),
        "unknown fixed fields": line([b"\x79" + bytes(8), b"\x7d" + bytes(4), *good]),
        "an unknown group": line([*good, b"\x7b", put(1, 2), b"\x73", put(5, 7), put(9, b"x"), b"\x74\x7c"]),
        "known fields of another type": line([*good, put(1, b"\x02"), put(9, 5)]),
        "an origin in capitals": line(good, origin="A.Example"),
        "a context of 255 bytes": line(last_leaf(context="€" * 85), context="€" * 85),
        "data": line(good, text=..., data=b64(b"hi")),
        "a digest": line(good, text=..., digest=b64(sha256(b"hi").digest())),
        "other members": line(good, more={"text": ["a", {"text": 1}]}, note='"text":{\\', last=None),
    }
    malformed = {
        "a size of 2^40 + 1": line(last_leaf(2**40 + 1)),
        "a size of 0": line([*good, put(4, 0)]),
        "a size that is 1 in 32 bits": line([*good, put(4, 2**32 + 1)]),
        "a leaf that is 0 in 32 bits": line([*good[:4], put(5, 2**32), *good[5:]]),
        "a version that is 1 in 32 bits": line([*good, put(1, 2**32 + 1)]),
        "a splice at 0": line([*last_leaf(2), put(7, 0)]),
        "no leaf": line([*good[:4], *good[5:]]),
        "two leaves for one message": line([*good, put(4, 2), put(5, 1), put(6, SALT * 2)]),
        "a short key id": line([*good, put(2, bytes(7))]),
        "a long tree id": line([*good, put(3, bytes(17))]),
        "a long salt": line([*good, put(6, bytes(17))]),
        "no root signature": line(good[:-1]),
        "a root signature of 65,537 bytes": line([*good, put(9, bytes(65537))]),
        "more than 4 MiB": line([*good, put(15, bytes(4 << 20))]),
        "a length of 2^63 - 1": line([*good, b"\x7a" + varint(2**63 - 1)]),
        "a varint of 11 bytes": line([*good, b"\x78" + b"\x80" * 10 + b"\x00"]),
        "field 0": line([*good, put(0, 1)]),
        "wire type 6": line([*good, b"\x7e" + bytes(4)]),
        "a group with no end": line([*good, b"\x7b"]),
        "a group with another's end": line([*good, b"\x7b\x74"]),
        "an origin with a Kelvin sign": line(good, origin="\N{KELVIN SIGN}.example"),
        "an origin with a line feed": line(good, origin=ORIGIN + "\n"),
        "no origin": line(good, origin=...),
        "a context of 258 bytes": line(last_leaf(context="€" * 86), context="€" * 86),
        "a null context": line(good, context=None),
        "text that is a number": line(last_leaf(text="1"), text=1),
        "text and data": line(good, data=b64(b"hi")),
        "no message": line(good, text=...),
        "a short digest": line(good, text=..., digest=b64(bytes(31))),
        "base64 without padding": line(good, text=..., data="aGk"),
        "base64 with spare bits": line(good, text=..., data="aGl="),
        "half a surrogate pair": line(last_leaf(text=replaced), text="\ud800"),
        "half a surrogate pair, ignored": line(good, other=["\udc00"]),
        "a member twice": '{"te\\u0078t": "bye", ' + line(good)[1:],
        "NaN": line(good, other=float("nan")),
        "an array": "[]",
        "null": "null",
        "JSON cut short": line(good)[:-1],
    }
    unknown = {"another origin": line(good, origin="b.example")}
    revoked = {"marked as revoked": line(good, revoked=True)}
    valid["marked as not revoked"] = line(good, revoked=False)
    valid["a mark that is a number"] = line(good, revoked=1)
    for verdict, texts in (("valid", valid), ("malformed", malformed), ("unknown-key", unknown), ("revoked", revoked)):
        for name, text in texts.items():
            yield Case(name, pem(KEY.public_key()), verdict, text)


def keys() -> Iterator[Case]:
    good = Case("revoked", pem(KEY.public_key()), "revoked", line(last_leaf()), revoked=True)
    yield good
    yield replace(good, name="revoked comes before invalid", line=line(last_leaf(), text="bye"))
    yield replace(good, name="malformed comes before revoked", expected="malformed", line=line(last_leaf()[1:]))
    yield replace(good, name="trusted in capitals", expected="valid", revoked=False, trusted_for="A.EXAMPLE")
    refused: dict[str, PublicKeyTypes] = {
        "RSA-1024": rsa.generate_private_key(65537, 1024).public_key(),
        "P-521": ec.derive_private_key(1, ec.SECP521R1()).public_key(),
        "Ed448": ed448.Ed448PrivateKey.from_private_bytes(bytes(57)).public_key(),
    }
    for name, key in refused.items():
        yield replace(good, name=name, key=pem(key), expected="key refused")


def ecdsa() -> Iterator[Case]:
    """Yields signatures whose r has each length in DER, in their one spelling and in others."""
    private = ec.derive_private_key(7, ec.SECP256R1())
    public = private.public_key()

    def sign(data: bytes) -> bytes:
        return private.sign(data, ec.ECDSA(hashes.SHA256(), deterministic_signing=True))

    def case(name: str, expected: str, r_length: int, respell: Callable[[bytes], bytes]) -> Case:
        # The last field has a tag and a length, then DER, whose fourth byte is the length of r.
        text = next(t for t in map(str, range(9999)) if last_leaf(1, t, "", public, sign)[-1][5] == r_length)
        fields = last_leaf(1, text, "", public, lambda data: respell(sign(data)))
        return Case(f"ECDSA: {name}", pem(public), expected, line(fields, text=text))

    for length in (31, 32, 33):
        yield case(f"an r of {length} bytes", "valid", length, bytes)
    yield case("raw", "invalid", 32, lambda der: b"".join(n.to_bytes(32) for n in decode_dss_signature(der)))
    yield case("a padded r", "invalid", 32, lambda der: bytes([0x30, der[1] + 1, 2, 33, 0]) + der[4:])
    yield case("a negative r", "invalid", 33, lambda der: bytes([0x30, der[1] - 1, 2, 32]) + der[5:])
    yield case("a byte after s", "invalid", 32, lambda der: bytes([0x30, der[1] + 1]) + der[2:] + b"\x00")
    yield case("a wrong length", "invalid", 32, lambda der: bytes([0x30, der[1] + 1]) + der[2:])
    yield case("one byte", "invalid", 32, lambda der: der[:1])

    header = bytes.fromhex("3039301306072a8648ce3d020106082a8648ce3d030107032200")
    compressed = b64(header + public.public_bytes(Encoding.X962, PublicFormat.CompressedPoint))
    key = f"-----BEGIN PUBLIC KEY-----\r\n{compressed[:64]}\r\n{compressed[64:]}\r\n-----END PUBLIC KEY-----\r\n"
    yield replace(case("a compressed key has the same id", "valid", 32, bytes), key=key)
