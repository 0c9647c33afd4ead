// The stretch of a conversation that is on the page. It slides as the reader scrolls, and at the end it streams.

import { $, update } from "./dom.js";
import { MessageView, previewOf } from "./message.js";
import { Scroller } from "./scroller.js";

const PAGE = 50;
const MAX_SHOWN = 400;

export class Timeline {
  #gateway;
  #conversation;
  #ownOrigin;
  #signal;
  #onChange;
  #onProblem;
  #scroller;

  /** Oldest first. */
  #views = [];

  /** The cursor before the first view, null at the conversation's start; and the one after the last. */
  #previous = null;
  #next = "";

  /** Whether the views reach the newest message, so that a stream goes on from them. */
  #reachesEnd = false;

  /** Each stops what is open: a page's request, and the stream. */
  #loading = null;
  #streaming = null;

  constructor({ gateway, conversation, ownOrigin, signal, onChange, onProblem }) {
    this.#gateway = gateway;
    this.#conversation = conversation;
    this.#ownOrigin = ownOrigin;
    this.#signal = signal;
    this.#onChange = onChange;
    this.#onProblem = onProblem;
    for (const id of ["messages", "beginning", "news"]) $(id).replaceChildren();
    this.#scroller = new Scroller($("scroller"), () => this.#proceed(), signal);
    document.addEventListener("visibilitychange", () => this.#proceed(), { signal });
    this.#restart();
  }

  has(leaf) {
    return this.#views.some((view) => view.leaf === leaf);
  }

  newestLeaf() {
    return this.#views.at(-1)?.leaf;
  }

  inView() {
    return this.#scroller.inView(this.#views);
  }

  /** Returns the cursor from which a read gives this view first, or "" for the first on the page. */
  cursorBefore(view) {
    return this.#views[this.#views.indexOf(view) - 1]?.cursor ?? "";
  }

  showLatest() {
    if (this.#reachesEnd) this.#scroller.toEnd();
    else this.#restart();
  }

  #restart() {
    this.#reachesEnd = false;
    this.#stopStream();
    this.#load({ last: PAGE }, ({ messages, previous, next }) => {
      this.#drop(0, this.#views.length);
      this.#previous = previous;
      this.#next = next;
      this.#reachesEnd = true;
      this.#insert(0, messages);
      this.#scroller.toEnd();
    });
  }

  /** Starts or stops whatever the reader's place calls for. */
  #proceed() {
    // A browser has about six connections to a host, so a tab that nobody sees gives up its stream.
    if (!this.#reachesEnd || document.hidden) this.#stopStream();
    else if (!this.#streaming) this.#stream();
    $("latest").hidden = this.#views.length === 0 || (this.#reachesEnd && this.#scroller.pinned);
    if (this.#loading) return;
    if (this.#previous && this.#scroller.nearStart) {
      this.#load({ before: this.#previous, limit: PAGE }, (page) => this.#takeEarlier(page));
    } else if (!this.#reachesEnd && this.#scroller.nearEnd) {
      this.#load({ after: this.#next, limit: PAGE }, (page) => this.#takeLater(page));
    }
  }

  /** After a refusal it stays "loading", so that scrolling does not ask again. */
  async #load(query, take) {
    this.#loading?.abort();
    this.#loading = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#loading.signal]);
    try {
      take(await this.#gateway.page(this.#conversation, query, signal));
      this.#loading = null;
      this.#proceed();
    } catch (error) {
      if (!signal.aborted) this.#recover(error);
    }
  }

  async #stream() {
    this.#streaming = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#streaming.signal]);
    try {
      await this.#gateway.follow(this.#conversation, this.#next, (messages) => this.#takeNews(messages), signal);
    } catch (error) {
      if (!signal.aborted) this.#recover(error);
    }
  }

  #stopStream() {
    this.#streaming?.abort();
    this.#streaming = null;
  }

  /** A 410 says that retention or a restore has overtaken a cursor. */
  #recover(error) {
    if (error.status === 410) this.#restart();
    else this.#onProblem(error);
  }

  #takeEarlier({ messages, previous }) {
    this.#previous = previous;
    this.#scroller.holding(this.#views[0]?.item ?? $("outbox"), () => {
      this.#insert(0, messages);
      this.#dropNewest();
    });
  }

  #takeLater({ messages, next }) {
    this.#next = next;
    this.#reachesEnd = messages.length === 0;
    this.#scroller.holding(this.#views.at(-1).item, () => {
      this.#insert(this.#views.length, messages);
      this.#dropOldest();
    });
  }

  #takeNews(messages) {
    const newest = messages.at(-1);
    this.#next = newest.cursor;
    this.#insert(this.#views.length, messages);
    if (newest.origin !== this.#ownOrigin) update($("news"), `${newest.origin}: ${previewOf(newest)}`);
    if (this.#scroller.pinned) {
      this.#dropOldest();
      this.#scroller.toEnd();
    } else {
      this.#dropNewest();
    }
    this.#proceed();
  }

  #dropOldest() {
    if (this.#views.length <= MAX_SHOWN) return;
    // A page that is on its way would no longer join the first view.
    this.#loading?.abort();
    this.#loading = null;
    this.#drop(0, this.#views.length - MAX_SHOWN);
    this.#previous = this.#views[0].cursor;
    this.#arrange();
  }

  #dropNewest() {
    if (this.#views.length <= MAX_SHOWN) return;
    this.#drop(MAX_SHOWN, Infinity);
    this.#next = this.#views.at(-1).cursor;
    this.#reachesEnd = false;
  }

  #drop(from, count) {
    for (const { item } of this.#views.splice(from, count)) item.remove();
  }

  #insert(at, messages) {
    const views = messages.map((message) => new MessageView(message, this.#ownOrigin));
    $("messages")[at === 0 ? "prepend" : "append"](...views.map(({ item }) => item));
    this.#views.splice(at, 0, ...views);
    this.#arrange();
    this.#onChange();
  }

  #arrange() {
    this.#views.forEach((view, i) => view.placeAfter(this.#views[i - 1]));
    const start = this.#views.length > 0 ? "This is as far back as this gateway has it." : "No messages yet.";
    update($("beginning"), this.#previous ? "Loading earlier messages…" : start);
  }
}
