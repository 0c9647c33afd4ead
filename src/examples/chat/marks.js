// Keeps the marks of the messages in view current. No stream announces a receipt or a revocation, so it
// asks: one short request at a time, which leaves the browser's few connections free.

import { sleep } from "./gateway.js";

const TICK_MS = 200;
const QUEUED_MS = 4000;
const SETTLED_MS = 30_000;
const STATES_MS = 10_000;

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

  async function readAgain(views) {
    const query = { after: timeline.cursorBefore(views[0]), limit: views.length };
    const page = await gateway.page(conversation, query, signal).catch(unless(410));
    for (const message of page?.messages ?? []) views.find(({ leaf }) => leaf === message.leaf)?.showState(message);
  }

  for (let statesDue = Date.now() + STATES_MS; !signal.aborted; await sleep(TICK_MS)) {
    const views = document.hidden ? [] : timeline.inView();
    if (views.length > 0 && Date.now() >= statesDue) {
      await readAgain(views);
      statesDue = Date.now() + STATES_MS;
    }
    for (const view of views.toReversed()) {
      if (view.own && Date.now() >= (turns.get(view)?.due ?? 0)) await askReceipts(view);
    }
  }
}

/** Returns a handler that gives null for one status, and throws anything else again. */
const unless = (status) => (error) => {
  if (error.status !== status) throw error;
  return null;
};
