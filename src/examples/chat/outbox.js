// Letters: what has been typed, and is not yet in its conversation. They go one at a time, so that a repeat
// cannot reorder them, and they outlive both a change of conversation and a reload.

import { $, copyOf, offer } from "./dom.js";
import { destinations } from "./members.js";
import { mark, shortened } from "./message.js";
import { load, save } from "./saved.js";

export class Outbox {
  #gateway;
  #sending = false;

  /** Each gains a `leaf` once it is sent, or else a `refusal`. */
  #letters = load("letters") ?? [];
  #items = new WeakMap();

  /** The conversation that is open: its `name`, whether it `shows(leaf)`, and how to `edit(text)` again. */
  #room = null;

  constructor(gateway) {
    this.#gateway = gateway;
    window.addEventListener("beforeunload", (event) => {
      if (this.#oldest()) event.preventDefault();
    });
    this.#send();
  }

  add(conversation, text) {
    this.#letters.push({ conversation, text, id: crypto.randomUUID() });
    this.refresh();
    this.#send();
  }

  showIn(room) {
    this.#room = room;
    this.#letters = this.#letters.filter(({ leaf }) => !leaf);
    $("outbox").replaceChildren();
    this.refresh();
  }

  /** A letter that is sent stays on the page until its message takes its place. */
  refresh() {
    const isHere = ({ conversation }) => conversation === this.#room?.name;
    for (const letter of this.#letters.filter(({ leaf }) => leaf)) {
      if (!isHere(letter) || this.#room.shows(letter.leaf)) this.#remove(letter);
    }
    this.#letters.filter(isHere).forEach((letter) => this.#draw(letter));
    save("letters", this.#letters);
  }

  #oldest() {
    return this.#letters.find(({ leaf, refusal }) => !leaf && !refusal);
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    for (let letter; (letter = this.#oldest()); this.refresh()) {
      try {
        // Settled once and saved, since an id may be repeated only with the same destinations.
        letter.address ??= { to: destinations(await this.#gateway.members(letter.conversation)) };
        save("letters", this.#letters);
        letter.leaf = await this.#gateway.send({ ...letter, ...letter.address });
      } catch (error) {
        letter.refusal = error.message;
      }
    }
    this.#sending = false;
  }

  #draw(letter) {
    if (!this.#items.has(letter)) this.#items.set(letter, copyOf("letter"));
    const [item, part] = this.#items.get(letter);
    if (!item.isConnected) {
      part(".body").textContent = shortened(letter.text);
      $("outbox").append(item);
    }
    if (!letter.refusal) return mark(part(".delivery"), "", "Sending…");
    mark(part(".delivery"), "bad", `Not sent: ${letter.refusal}`);
    offer(part("button"), () => {
      this.#remove(letter);
      this.refresh();
      this.#room.edit(letter.text);
    });
  }

  #remove(letter) {
    this.#letters.splice(this.#letters.indexOf(letter), 1);
    this.#items.get(letter)?.[0].remove();
  }
}
