import { Malformed, fromBase64, require, sha256, utf8, verify } from "./splicesig.js";

/** Checks one signed message, given as the text of format 1's JSON. */
export async function verifyJson(keys, json) {
  try {
    const members = parse(json);
    const { origin, context = "", text, data, digest, signature } = members;
    require(["text", "data", "digest"].filter((kind) => kind in members).length === 1);
    const hash = "digest" in members ? base64(digest) : await sha256("text" in members ? utf8(text) : base64(data));
    const verdict = await verify(keys, origin, [{ digest: hash, context }], base64(signature));
    // A gateway marks a message whose key it has stopped trusting. Nobody signs the mark, so it only lowers a verdict.
    return verdict === "valid" && members.revoked === true ? "revoked" : verdict;
  } catch (error) {
    if (error instanceof Malformed || error instanceof SyntaxError) return "malformed";
    throw error;
  }
}

// JSON.parse lets the last of two members win, while another reader may show the first.
function parse(json) {
  const members = JSON.parse(json);
  require(members instanceof Object);
  const objects = [];
  for (const [token, string, colon] of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g)) {
    if (token === "{") objects.push(new Set());
    else if (token === "}") objects.pop();
    else {
      const value = JSON.parse(string);
      require(value.isWellFormed() && !(colon && objects.at(-1).has(value)));
      if (colon) objects.at(-1).add(value);
    }
  }
  return members;
}

// atob alone would take other spellings too: with spaces, say, or without padding.
function base64(text) {
  try {
    require(btoa(atob(text)) === text);
  } catch {
    throw new Malformed();
  }
  return fromBase64(text);
}
