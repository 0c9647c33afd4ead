// Draws one message, with its marks: the verdict on another's, how far one's own has got, and whether it is sealed.

import { copyOf, dayOf, download, isToday, offer, some, timeOf, update } from "./dom.js";

const SHOWN_CHARACTERS = 4000;
const SHOWN_BYTES = 16;

export class MessageView {
  #part;

  /** As the gateway last said. An erasure is for good. */
  revoked = false;
  sealed = false;
  erased = false;

  /** A message without `text` is binary. */
  constructor(message, ownOrigin) {
    const { origin, leaf, cursor, text, data, received_at: receivedAt } = message;
    Object.assign(this, { origin, leaf, cursor, own: origin === ownOrigin, date: new Date(receivedAt) });
    this.length = (text ?? data).length;
    [this.item, this.#part] = copyOf("message");
    this.item.classList.toggle("own", this.own);
    this.#part(".origin").textContent = origin;
    Object.assign(this.#part("time"), { dateTime: receivedAt, textContent: timeOf(this.date), title: `Received ${this.date}` });
    if (text === undefined) this.#showBytes(Uint8Array.from(atob(data), (c) => c.charCodeAt(0)));
    else this.#showText(text);
    this.showState(message);
  }

  #showBytes(bytes) {
    const pairs = Array.from(bytes.subarray(0, SHOWN_BYTES), (byte) => byte.toString(16).padStart(2, "0"));
    this.item.classList.add("binary");
    this.#part(".body").textContent = pairs.join(" ") + (bytes.length > SHOWN_BYTES ? " …" : "");
    this.#offerWhole("Binary", bytes, "message.bin");
  }

  #showText(text) {
    this.#part(".body").textContent = shortened(text);
    if (text.length > SHOWN_CHARACTERS) this.#offerWhole("Shortened", new TextEncoder().encode(text), "message.txt");
    if (text === "") this.#note("An empty message");
  }

  #offerWhole(kind, bytes, file) {
    this.#note(`${kind}, ${bytes.length.toLocaleString("en")} byte${bytes.length === 1 ? "" : "s"}`);
    offer(this.#part("button"), () => download(bytes, file));
  }

  #note(text) {
    this.#part(".note").hidden = false;
    this.#part(".size").textContent = text;
  }

  /** Starts a day, or goes on under the origin of the view above. */
  placeAfter(above) {
    const sameDay = above?.date.toDateString() === this.date.toDateString();
    this.#part(".day").hidden = sameDay;
    if (!sameDay) update(this.#part(".day"), isToday(this.date) ? "Today" : dayOf(this.date));
    this.item.classList.toggle("continues", sameDay && above.origin === this.origin);
  }

  /** Shows what can change after a message is read. A gateway gives only messages that it signed or found valid. */
  showState({ revoked = false, sealed = false, erased = false }) {
    if (this.erased) return;
    Object.assign(this, { revoked, sealed, erased });
    mark(this.#part(".seal"), "good", sealed ? "Sealed" : "");
    if (erased) this.#showErased();
    else if (revoked) mark(this.#part(".verdict"), "bad", "Key revoked: do not trust this");
    else mark(this.#part(".verdict"), "good", this.own ? "" : "Verified");
  }

  /** Nothing of the message stays in the page, not even behind its button. */
  #showErased() {
    this.item.classList.remove("binary");
    this.item.classList.add("erased");
    this.#part(".body").textContent = "This message was erased.";
    this.#part(".note").hidden = true;
    this.#part("button").onclick = null;
    for (const selector of [".size", ".verdict", ".delivery"]) mark(this.#part(selector), "", "");
  }

  /** Null says that the gateway keeps no receipts for it. */
  showReceipts(receipts) {
    if (this.erased) return;
    mark(this.#part(".delivery"), ...(receipts ? summary(Object.entries(receipts)) : ["", "Delivery unknown"]));
  }
}

/** Returns a tone and a text. The worst news comes first, and sets the tone. */
function summary(receipts) {
  const those = (state) => receipts.filter(([, receipt]) => receipt.state === state);
  const names = (state) => some(those(state).map(([origin]) => origin));
  const reason = those("refused")[0]?.[1].reason;
  const parts = [
    ["bad", "refused", `Refused by ${names("refused")}${reason ? `: ${reason}` : ""}`],
    ["waiting", "queued", `Waiting for ${names("queued")}`],
    ["good", "stored", `Delivered to ${names("stored")}`],
  ].filter(([, state]) => those(state).length > 0);
  return parts.length > 0 ? [parts[0][0], parts.map(([, , text]) => text).join(" · ")] : ["", "Only on this gateway"];
}

export function mark(element, tone, text) {
  element.dataset.tone = tone;
  update(element, text);
}

export function shortened(text, length = SHOWN_CHARACTERS) {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

export const previewOf = ({ text, revoked }) => (revoked ? "(key revoked)" : shortened(text ?? "(binary)", 200));
