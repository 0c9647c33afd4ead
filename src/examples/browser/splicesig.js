// The standalone check of splicesig's format 1, for one message or a bundle, on WebCrypto.
// All bytes are Uint8Arrays.

const ORIGIN = /^[A-Za-z0-9._:-]{1,255}$/;
const ALGORITHMS = [
  { name: "Ed25519" },
  { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256", width: 32 },
  { name: "ECDSA", namedCurve: "P-384", hash: "SHA-384", width: 48 },
  { name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" },
  { name: "ML-DSA-44" },
  { name: "ML-DSA-65" },
  { name: "ML-DSA-87" },
];

export class Malformed extends Error {}

/** Returns a PEM public key, trusted for one origin. Throws if format 1 or the browser lacks its type. */
export async function trust(origin, pem, { revoked = false } = {}) {
  if (!ORIGIN.test(origin)) throw new Error("an origin is 1 to 255 of a-z 0-9 . - _ :");
  const der = fromBase64(/-----BEGIN PUBLIC KEY-----([^-]*)-----END/.exec(pem)?.[1] ?? "");
  for (const algorithm of ALGORITHMS) {
    const key = await crypto.subtle.importKey("spki", der, algorithm, true, ["verify"]).catch(() => null);
    if (!key || key.algorithm.modulusLength < 2048) continue;
    const id = hex((await sha256(new Uint8Array(await crypto.subtle.exportKey("spki", key)))).subarray(0, 8));
    return { origin: origin.toLowerCase(), id, revoked, algorithm, key };
  }
  throw new Error("not a PUBLIC KEY of a type and size that both format 1 and this browser allow");
}

/**
 * Returns "valid" only if one of the keys of this origin signed all the messages, each in its context.
 * Otherwise "malformed", "unknown-key", "revoked" or "invalid". A message is {digest, context}.
 */
export async function verify(keys, origin, messages, signature) {
  let fields, root;
  try {
    require(typeof origin === "string" && ORIGIN.test(origin));
    fields = decode(signature);
    root = await walk(fields, messages);
  } catch (error) {
    if (error instanceof Malformed) return "malformed";
    throw error;
  }

  origin = origin.toLowerCase();
  const named = keys.filter((key) => key.origin === origin && key.id === hex(fields.keyId));
  if (named.length === 0) return "unknown-key";
  if (named.some((key) => key.revoked)) return "revoked";
  const checkpoint = `${origin}/splicesig/v1/${hex(fields.treeId)}\n${fields.size}\n${btoa(String.fromCharCode(...root))}\n`;
  const { algorithm, key } = named[0];
  const raw = algorithm.width ? fromDer(fields.rootSignature, algorithm.width) : fields.rootSignature;
  return raw && (await crypto.subtle.verify(algorithm, key, raw, utf8(checkpoint))) ? "valid" : "invalid";
}

/** Returns the root. Leaves, messages, salts and stubs are all met from left to right. */
async function walk({ size, leaves, splices, salts, hashes }, messages) {
  require(messages.length === leaves.length);
  const stubs = reader(hashes);
  let met = 0;
  async function node(lo, hi) {
    if (!(leaves[met] < hi) && !splices.some((m) => lo < m && m < hi)) return stubs.take(32);
    if (hi - lo === 1) {
      const { digest, context = "" } = messages[met++];
      require(digest instanceof Uint8Array && digest.length === 32 && utf8(context).length <= 255);
      return sha256([0], salts.subarray(16 * met - 16, 16 * met), digest, utf8(context));
    }
    let half = 1;
    while (2 * half < hi - lo) half *= 2; // Not by shifts, which stop at 32 bits.
    return sha256([1], await node(lo, lo + half), await node(lo + half, hi));
  }
  const root = await node(0, size);
  require(!stubs.more());
  return root;
}

/** Reads protobuf, and checks the range of every field. */
function decode(signature) {
  require(signature.length <= 4 << 20);
  const numbers = { 1: [], 4: [], 5: [], 7: [] };
  const strings = Array(10).fill(new Uint8Array());
  const groups = []; // Whatever is inside a group belongs to an unknown field.
  for (const input = reader(signature); input.more(); ) {
    const tag = input.varint();
    const [field, wireType] = [Math.floor(tag / 8), tag % 8];
    require(field >= 1 && field < 2 ** 29 && wireType <= 5);
    const known = field <= 9 && groups.length === 0;
    if (wireType === 0) {
      const number = input.varint();
      if (known) numbers[field]?.push(number);
    } else if (wireType === 2) {
      const value = input.take(input.varint());
      if (known && (field === 5 || field === 7)) {
        for (const packed = reader(value); packed.more(); ) numbers[field].push(packed.varint());
      } else if (known) strings[field] = value;
    } else if (wireType === 3) groups.push(field);
    else if (wireType === 4) require(groups.pop() === field);
    else input.take(wireType === 1 ? 8 : 4);
  }
  const [version, size, leaves, splices] = [numbers[1].at(-1), numbers[4].at(-1), numbers[5], numbers[7]];
  const [keyId, treeId, salts, hashes, rootSignature] = [2, 3, 6, 8, 9].map((field) => strings[field]);
  const ascending = (list, above) => list.every((n, i) => n > (list[i - 1] ?? above) && n < size);
  require(groups.length === 0 && version === 1 && keyId.length === 8 && treeId.length === 16);
  require(size >= 1 && size <= 2 ** 40 && splices.length <= 16 && ascending(splices, 0));
  require(leaves.length >= 1 && leaves.length <= 65536 && ascending(leaves, -1));
  require(salts.length === 16 * leaves.length && rootSignature.length >= 1 && rootSignature.length <= 65536);
  return { keyId, treeId, size, leaves, salts, splices, hashes, rootSignature };
}

function reader(bytes) {
  let at = 0;
  function take(length) {
    require(length <= bytes.length - at);
    return bytes.subarray(at, (at += length));
  }
  // Exact up to 2^53. A larger value is rounded, and stays far above every limit.
  function varint() {
    for (let value = 0, shift = 0; shift < 64; shift += 7) {
      const [byte] = take(1);
      value += (byte & 0x7f) * 2 ** shift;
      if (byte < 0x80) return value;
    }
    throw new Malformed();
  }
  return { take, varint, more: () => at < bytes.length };
}

/** Returns an ECDSA signature as the r‖s that WebCrypto takes, or null unless it is strict DER. */
function fromDer(der, width) {
  const raw = new Uint8Array(2 * width);
  let at = 2;
  for (const end of [width, 2 * width]) {
    const [tag, length] = der.subarray(at);
    const number = der.subarray(at + 2, (at += 2 + length));
    const digits = number[0] === 0 && number[1] >= 0x80 ? number.subarray(1) : number;
    if (tag !== 2 || !(number[0] < 0x80) || digits[0] === 0 || digits.length > width) return null;
    raw.set(digits, end - digits.length);
  }
  return der[0] === 0x30 && der[1] === der.length - 2 && at === der.length ? raw : null;
}

export async function sha256(...parts) {
  const joined = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (joined.set(part, at), at + part.length), 0);
  return new Uint8Array(await crypto.subtle.digest("SHA-256", joined));
}

/** TextEncoder alone would put U+FFFD for half a surrogate pair, and so give two strings one hash. */
export function utf8(text) {
  require(typeof text === "string" && text.isWellFormed());
  return new TextEncoder().encode(text);
}

export function require(condition) {
  if (!condition) throw new Malformed();
}

export const fromBase64 = (text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
