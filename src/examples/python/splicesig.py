"""The standalone check of splicesig's format 1, for one message or a bundle."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from io import BytesIO
from itertools import pairwise
from typing import Literal, NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import dsa, ec, ed25519, mldsa, padding, rsa

Verdict = Literal["malformed", "unknown-key", "revoked", "invalid", "valid"]


class Message(NamedTuple):
    digest: bytes  # sha256(message).digest()
    context: str = ""


class Key:
    """A PEM public key, trusted for one origin. Raises ValueError if format 1 does not allow it."""

    def __init__(self, origin: str, pem: bytes, *, revoked: bool = False) -> None:
        key = serialization.load_pem_public_key(pem)
        der = key.public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
        self.origin, self.id, self.revoked = fold(origin), sha256(der).digest()[:8], revoked
        self.check: Callable[[bytes, bytes], None]
        match key:
            case (
                ed25519.Ed25519PublicKey()
                | mldsa.MLDSA44PublicKey()
                | mldsa.MLDSA65PublicKey()
                | mldsa.MLDSA87PublicKey()
            ):
                self.check = key.verify
            case ec.EllipticCurvePublicKey(curve=ec.SECP256R1()):
                self.check = lambda sig, data: key.verify(sig, data, ec.ECDSA(hashes.SHA256()))
            case ec.EllipticCurvePublicKey(curve=ec.SECP384R1()):
                self.check = lambda sig, data: key.verify(sig, data, ec.ECDSA(hashes.SHA384()))
            case rsa.RSAPublicKey() if key.key_size >= 2048:
                self.check = lambda sig, data: key.verify(sig, data, padding.PKCS1v15(), hashes.SHA256())
            case dsa.DSAPublicKey() if key.key_size >= 2048:
                self.check = lambda sig, data: key.verify(sig, data, hashes.SHA256())
            case _:
                raise ValueError("format 1 does not allow a key of this type or size")


def verify(keys: Iterable[Key], origin: str, messages: Sequence[Message], signature: bytes) -> Verdict:
    """Returns "valid" only if a key of this origin signed all these messages, each in its context."""
    try:
        origin = fold(origin)
        numbers, strings = decode(signature)
        version, size, leaves, splices = numbers[1][-1], numbers[4][-1], numbers[5], numbers[7]
        key_id, tree_id, salts, stubs, root_signature = (strings.get(n, b"") for n in (2, 3, 6, 8, 9))
        require(version == 1 and len(key_id) == 8 and len(tree_id) == 16 and 1 <= size <= 2**40)
        require(1 <= len(leaves) <= 65536 and all(a < b for a, b in pairwise([*leaves, size])))
        require(len(splices) <= 16 and all(a < b for a, b in pairwise([0, *splices, size])))
        require(len(messages) == len(leaves) and len(salts) == 16 * len(leaves))
        require(1 <= len(root_signature) <= 65536)
        root = walk(size, leaves, splices, messages, BytesIO(salts), BytesIO(stubs))
    except ValueError:
        return "malformed"

    named = [key for key in keys if key.origin == origin and key.id == key_id]
    if not named:
        return "unknown-key"
    if any(key.revoked for key in named):
        return "revoked"
    checkpoint = f"{origin}/splicesig/v1/{tree_id.hex()}\n{size}\n{b64encode(root).decode()}\n"
    try:
        named[0].check(root_signature, checkpoint.encode())
    except InvalidSignature:
        return "invalid"
    return "valid"


def walk(
    size: int, leaves: list[int], splices: list[int], messages: Sequence[Message], salts: BytesIO, stubs: BytesIO
) -> bytes:
    """Returns the root. Leaves, messages, salts and stubs are all met from left to right."""
    met = 0

    def node(lo: int, hi: int) -> bytes:
        nonlocal met
        if not (met < len(leaves) and leaves[met] < hi) and not any(lo < m < hi for m in splices):
            return take(stubs, 32)
        if hi - lo == 1:
            digest, context = messages[met].digest, messages[met].context.encode()
            require(len(digest) == 32 and len(context) <= 255)
            met += 1
            return sha256(b"\x00" + take(salts, 16) + digest + context).digest()
        middle = lo + (1 << (hi - lo - 1).bit_length() - 1)
        return sha256(b"\x01" + node(lo, middle) + node(middle, hi)).digest()

    root = node(0, size)
    require(not stubs.read(1))
    return root


def decode(signature: bytes) -> tuple[dict[int, list[int]], dict[int, bytes]]:
    """Reads protobuf: every value of each integer field, and the last of each bytes field."""
    require(len(signature) <= 4 << 20)
    numbers: dict[int, list[int]] = {1: [0], 4: [0], 5: [], 7: []}
    strings: dict[int, bytes] = {}
    groups: list[int] = []  # Whatever is inside a group belongs to an unknown field.
    stream = BytesIO(signature)
    while stream.tell() < len(signature):
        field, wire_type = divmod(varint(stream), 8)
        require(1 <= field < 2**29 and wire_type <= 5)
        known = field <= 9 and not groups
        if wire_type == 0:
            number = varint(stream)
            if known and field in numbers:
                numbers[field].append(number)
        elif wire_type == 2:
            value = take(stream, varint(stream))
            if known and field in (5, 7):
                packed = BytesIO(value)
                while packed.tell() < len(value):
                    numbers[field].append(varint(packed))
            elif known:
                strings[field] = value
        elif wire_type == 3:
            groups.append(field)
        elif wire_type == 4:
            require(bool(groups) and groups.pop() == field)
        else:
            take(stream, 8 if wire_type == 1 else 4)
    require(not groups)
    return numbers, strings


def varint(stream: BytesIO) -> int:
    value = 0
    for shift in range(0, 64, 7):
        byte = take(stream, 1)[0]
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value
    raise ValueError("a varint of more than 10 bytes")


def take(stream: BytesIO, length: int) -> bytes:
    value = stream.read(min(length, 4 << 20))
    require(len(value) == length)
    return value


def fold(origin: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9._:-]{1,255}", origin):
        raise ValueError("an origin is 1 to 255 of a-z 0-9 . - _ :")
    return origin.lower()


def require(condition: bool) -> None:
    if not condition:
        raise ValueError("malformed")
