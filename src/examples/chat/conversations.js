// The list of conversations, with the latest news first, and the link that opens each.

import { $, copyOf, isToday, timeOf, titleOf, update } from "./dom.js";
import { sleep } from "./gateway.js";
import { previewOf } from "./message.js";

const MAX_LISTED = 100;
const REFRESH_MS = 2000;

/** The name is in the URL's fragment, which a browser keeps to itself. */
export const linkTo = (conversation) => `#${new URLSearchParams({ conversation })}`;
export const conversationInUrl = () => new URLSearchParams(window.location.hash.slice(1)).get("conversation");

export class ConversationList {
  #gateway;
  #ownOrigin;

  /** By name, with the latest news last. A row's `seen` is the leaf of the last message that was on the page. */
  #rows = new Map();
  #open = null;

  constructor(gateway, ownOrigin) {
    this.#gateway = gateway;
    this.#ownOrigin = ownOrigin;
    this.#follow().catch((error) => update($("list-problem"), error.message));
  }

  /** Marks the one that is open, or with null none. It is listed even if nobody has written to it. */
  select(name) {
    const left = this.#rows.get(this.#open);
    this.#open = name;
    if (name !== null && !this.#rows.has(name)) this.#raise(name);
    this.#draw();
    if (name === null) left?.part("a").focus();
  }

  /** Notes the newest message that the open conversation has shown. */
  saw(leaf) {
    const row = this.#rows.get(this.#open);
    if (row && leaf) row.seen = leaf;
  }

  /** It does not wait for news, so that the open conversation's stream is the only connection that a tab holds. */
  async #follow() {
    for (let after = ""; ; await sleep(REFRESH_MS)) {
      try {
        const { conversations, next } = await this.#gateway.conversations({ last: MAX_LISTED, after });
        const names = conversations.slice(-MAX_LISTED);
        names.forEach((name) => this.#raise(name));
        this.#draw();
        for (const name of names.toReversed()) await this.preview(name, after !== "");
        after = next;
      } catch (error) {
        if (error.status !== 410) throw error;
        after = "";
      }
    }
  }

  #raise(name) {
    const row = this.#rows.get(name) ?? newRow(name);
    this.#rows.delete(name);
    this.#rows.set(name, row);
    // To move an element takes the focus from it.
    const focused = row.item.contains(document.activeElement);
    $("conversations").prepend(row.item);
    if (focused) row.part("a").focus();
    if (this.#rows.size > MAX_LISTED) {
      const [oldest, { item }] = [...this.#rows].find(([other]) => other !== this.#open);
      this.#rows.delete(oldest);
      item.remove();
    }
  }

  /** Shows a conversation's last message as it now is. */
  async preview(name, isNews) {
    const message = (await this.#gateway.page(name, { last: 1 })).messages.at(-1);
    const row = this.#rows.get(name);
    if (!row) return;
    if (!message) {
      for (const selector of [".preview", "time"]) update(row.part(selector), "");
      row.latest = undefined;
      return this.#draw();
    }
    const own = message.origin === this.#ownOrigin;
    const date = new Date(message.received_at);
    update(row.part(".preview"), `${own ? "You" : message.origin}: ${previewOf(message)}`);
    update(row.part("time"), isToday(date) ? timeOf(date) : date.toLocaleDateString());
    row.latest = message.leaf;
    if (own || !isNews) row.seen = message.leaf;
    this.#draw();
  }

  #draw() {
    for (const [name, { part, latest, seen }] of this.#rows) {
      part("a").ariaCurrent = name === this.#open ? "page" : null;
      part(".unread").hidden = name === this.#open || !latest || latest === seen;
    }
  }
}

function newRow(name) {
  const [item, part] = copyOf("conversation");
  part("a").href = linkTo(name);
  part(".name").textContent = titleOf(name);
  return { item, part };
}
