// The stretch of a conversation that is on the page. It slides as the reader scrolls, and at the end it grows.
//
// Messages come in pages. A stream tells of erasures and revocations, and that there is news to ask for. It cannot bring
// the news itself, since a change to a message that is not on the page looks just like a new one.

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
  #onAltered;
  #onProblem;
  #scroller;

  /** Oldest first. */
  #views = [];

  /** The cursor before the first view, null at the conversation's start; and the one after the last. */
  #previous = null;
  #next = "";

  /** Whether the views reach the newest message, and whether the stream has since told of more. */
  #reachesEnd = false;
  #hasNews = false;

  /** The cursor from which the stream goes on, or null until the first page has come. */
  #heard = null;

  /** Each stops what is open: a page's request, and the stream. */
  #loading = null;
  #streaming = null;

  /** Settles when the latest request for a page has ended. */
  #loaded;

  constructor({ gateway, conversation, ownOrigin, signal, onChange, onAltered, onProblem }) {
    this.#gateway = gateway;
    this.#conversation = conversation;
    this.#ownOrigin = ownOrigin;
    this.#signal = signal;
    this.#onChange = onChange;
    this.#onAltered = onAltered;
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
    this.#heard = null;
    this.#stopStream();
    this.#load({ last: PAGE }, ({ messages, previous, next }) => {
      this.#drop(0, this.#views.length);
      this.#previous = previous;
      this.#next = next;
      this.#heard = next;
      this.#reachesEnd = true;
      this.#insert(0, messages);
      this.#scroller.toEnd();
    });
  }

  /** Starts or stops whatever the reader's place calls for. */
  #proceed() {
    // A browser has about six connections to a host, so a tab that nobody sees gives up its stream.
    if (this.#heard === null || document.hidden) this.#stopStream();
    else if (!this.#streaming) this.#stream();
    $("latest").hidden = this.#views.length === 0 || (this.#reachesEnd && this.#scroller.pinned);
    if (this.#loading) return;
    if (this.#reachesEnd && this.#hasNews) {
      this.#hasNews = false;
      this.#load({ after: this.#next, limit: MAX_SHOWN }, (page) => this.#takeNews(page));
    } else if (this.#previous && this.#scroller.nearStart) {
      this.#load({ before: this.#previous, limit: PAGE }, (page) => this.#takeEarlier(page));
    } else if (!this.#reachesEnd && this.#scroller.nearEnd) {
      this.#load({ after: this.#next, limit: PAGE }, (page) => this.#takeLater(page));
    }
  }

  #load(query, take) {
    this.#loaded = this.#request(query, take);
  }

  /** After a refusal it stays "loading", so that scrolling does not ask again. */
  async #request(query, take) {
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
      await this.#gateway.follow(this.#conversation, this.#heard, (entries) => this.#hear(entries, signal), signal);
    } catch (error) {
      if (!signal.aborted) this.#recover(error);
    }
  }

  async #hear(entries, signal) {
    // A page that is on its way may have been read before these changes.
    await this.#loaded;
    signal.throwIfAborted();
    this.#heard = entries.at(-1).cursor;
    const views = new Map(this.#views.map((view) => [view.leaf, view]));
    let altered = false;
    for (const entry of entries) {
      const view = views.get(entry.leaf);
      altered ||= Boolean(entry.erased || (view && view.revoked !== Boolean(entry.revoked)));
      if (view) view.showState(entry);
      else if (!entry.erased) this.#hasNews = true;
    }
    if (altered) {
      update($("news"), "");
      this.#onAltered();
    }
    this.#proceed();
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

  #takeNews({ messages, next }) {
    this.#next = next;
    if (messages.length === 0) return;
    // A short page need not be the last.
    this.#hasNews = true;
    const newest = messages.at(-1);
    this.#insert(this.#views.length, messages);
    if (newest.origin !== this.#ownOrigin) update($("news"), `${newest.origin}: ${previewOf(newest)}`);
    if (this.#scroller.pinned) {
      this.#dropOldest();
      this.#scroller.toEnd();
    } else {
      this.#dropNewest();
    }
  }

  #dropOldest() {
    if (this.#views.length <= MAX_SHOWN) return;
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
