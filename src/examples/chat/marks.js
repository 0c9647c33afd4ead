// Keeps the marks of the messages in view current. No stream announces a receipt or a seal, so it
// asks: one short request at a time, which leaves the browser's few connections free.

import { sleep } from "./gateway.js";

const TICK_MS = 200;
const QUEUED_MS = 4000;
const SETTLED_MS = 30_000;
const SEALS_MS = 2000;

/** To ask for a seal brings the message again, so large ones are asked about less often. */
const CHARACTERS_A_MS = 50;

/** Runs until the signal stops it, or a request is refused. */
export async function keepMarksCurrent({ gateway, conversation, timeline, signal }) {
  /** For each own message, when to ask again, and the pause before that. */
  const turns = new WeakMap();

  async function askReceipts(view) {
    const receipts = await gateway.receipts(conversation, view.leaf, signal).catch(unless(404));
    view.showReceipts(receipts);
    // One that is stored is asked about too, since a peer may yet drop it for want of a key.
    const queued = Object.values(receipts ?? {}).some(({ state }) => state === "queued");
    const pause = queued ? Math.min(2 * (turns.get(view)?.pause ?? TICK_MS / 2), QUEUED_MS) : SETTLED_MS;
    turns.set(view, { pause, due: Date.now() + pause });
  }

  /** Returns the pause before it should ask again. */
  async function askSeals(views) {
    const awaitsSeal = ({ sealed, revoked, erased }) => !sealed && !revoked && !erased;
    const stretch = views.slice(views.findIndex(awaitsSeal), views.findLastIndex(awaitsSeal) + 1);
    if (stretch.length === 0) return 0;
    const query = { after: timeline.cursorBefore(stretch[0]), limit: stretch.length };
    const page = await gateway.page(conversation, query, signal).catch(unless(410));
    for (const message of page?.messages ?? []) {
      const view = stretch.find(({ leaf }) => leaf === message.leaf);
      // The stream may have told of a revocation since this was read.
      if (view && awaitsSeal(view)) view.showState(message);
    }
    return Math.max(SEALS_MS, stretch.reduce((sum, { length }) => sum + length, 0) / CHARACTERS_A_MS);
  }

  for (let sealsDue = Date.now() + SEALS_MS; !signal.aborted; await sleep(TICK_MS)) {
    const views = document.hidden ? [] : timeline.inView();
    if (Date.now() >= sealsDue) sealsDue = (await askSeals(views)) + Date.now();
    for (const view of views.toReversed()) {
      if (view.own && !view.erased && Date.now() >= (turns.get(view)?.due ?? 0)) await askReceipts(view);
    }
  }
}

/** Returns a handler that gives null for one status, and throws anything else again. */
const unless = (status) => (error) => {
  if (error.status !== status) throw error;
  return null;
};
