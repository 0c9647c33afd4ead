// Fetches the cases, and posts the browser's answer to each.

import { verifyJson } from "../browser/json.js";
import { fromBase64, sha256, trust, verify } from "../browser/splicesig.js";

async function answer({ key, trusted_for, revoked, origin, messages, signature, line }) {
  const trusted = await trust(trusted_for, key, { revoked }).catch(() => null);
  if (!trusted) return "key refused";
  if (line !== null) return verifyJson([trusted], line);
  const hashed = messages.map(async ({ data, context }) => ({ digest: await sha256(fromBase64(data)), context }));
  return verify([trusted], origin, await Promise.all(hashed), fromBase64(signature));
}

const answers = [];
for (const each of await (await fetch("/cases")).json()) answers.push(await answer(each).catch(String));
await fetch("/answers", { method: "POST", body: JSON.stringify(answers) });
