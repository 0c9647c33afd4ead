// The gateway's API. It knows nothing of the page.

/** A quiet stream has a heartbeat every 15 s. */
const SILENCE_MS = 45_000;
const MAX_PAUSE_MS = 4000;

/** An answer that asking again would not change. */
export class Refusal extends Error {
  constructor(status, detail) {
    super(detail.replace("messages[0]: ", ""));
    this.status = status;
  }
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Each method repeats its request until it is answered or refused, or until its `signal` stops it. */
export class Gateway {
  #token;
  #onTrouble;
  #onSignedOut;

  /** `onTrouble` is told the cause of each failed attempt, and "" once there is an answer. */
  constructor(token, { onTrouble, onSignedOut }) {
    this.#token = token;
    this.#onTrouble = onTrouble;
    this.#onSignedOut = onSignedOut;
  }

  self(signal) {
    return this.#get("self", {}, signal);
  }

  conversations(query) {
    return this.#get("conversations", query);
  }

  page(conversation, query, signal) {
    return this.#get("messages", { conversation, ...query }, signal);
  }

  async receipts(conversation, leaf, signal) {
    return (await this.#get("receipts", { conversation, leaf }, signal)).receipts;
  }

  members(conversation, signal) {
    return this.#get("members", { conversation }, signal);
  }

  changeMembers(conversation, change, signal) {
    return this.#post("members", { conversation, ...change }, signal);
  }

  /** Returns its leaf. Every attempt has the same id, so a lost answer never makes a second message. */
  async send({ conversation, to, text, id }) {
    return (await this.#post("messages", { messages: [{ conversation, to, text, id }] })).messages[0].leaf;
  }

  /** Returns it whole, as a blob. A link to the route could carry the token only in its URL. */
  archive(conversation, signal) {
    return this.#repeat(signal, async (stop, heard) => {
      const { body } = await this.#fetch(`archive?${new URLSearchParams({ conversation })}`, {}, { signal: stop });
      const listener = new TransformStream({
        transform(part, out) {
          heard();
          out.enqueue(part);
        },
      });
      return new Response(body.pipeThrough(listener)).blob();
    });
  }

  /**
   * Gives `onEntries` each message and change that follows a cursor, as it comes, and goes on from there after a break.
   * It reads the events itself, since an EventSource could carry the token only in its URL.
   */
  follow(conversation, after, onEntries, signal) {
    return this.#repeat(signal, async (stop, heard) => {
      const target = `messages?${new URLSearchParams({ conversation, after, changes: true })}`;
      const response = await this.#fetch(target, { Accept: "text/event-stream" }, { signal: stop });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = ""; ; ) {
        const { value, done } = await reader.read();
        stop.throwIfAborted();
        if (done) throw new Trouble("the gateway has ended the stream");
        heard();
        const lines = (rest + value).split("\n");
        rest = lines.pop();
        const entries = lines.filter((line) => line.startsWith("data:")).map((line) => JSON.parse(line.slice(5)));
        if (entries.length > 0) {
          await onEntries(entries);
          after = entries.at(-1).cursor;
        }
      }
    });
  }

  #get(route, query, signal) {
    return this.#json(`${route}?${new URLSearchParams(query)}`, {}, {}, signal);
  }

  #post(route, json, signal) {
    return this.#json(route, { "Content-Type": "application/json" }, { method: "POST", body: JSON.stringify(json) }, signal);
  }

  #json(target, headers, request, signal) {
    return this.#repeat(signal, async (stop, heard) => {
      const json = await (await this.#fetch(target, headers, { ...request, signal: stop })).json();
      stop.throwIfAborted();
      heard();
      return json;
    });
  }

  async #fetch(target, headers, request) {
    const response = await fetch(`../v1/${target}`, {
      ...request,
      headers: { ...headers, Authorization: `Bearer ${this.#token}` },
      cache: "no-store",
    });
    if (response.ok) return response;
    const { status } = response;
    const detail = (await response.json().catch(() => null))?.detail ?? `HTTP ${status}`;
    if (status >= 500 || status === 408 || status === 429) throw new Trouble(detail, response.headers.get("Retry-After"));
    if (status === 401) this.#onSignedOut(detail);
    throw new Refusal(status, detail);
  }

  /** An attempt is given a signal, which stops it after a long silence, and a function to call on hearing anything. */
  async #repeat(signal, attempt) {
    for (let failures = 0; ; failures++) {
      const own = new AbortController();
      let timer = setTimeout(() => own.abort(), SILENCE_MS);
      const heard = () => {
        clearTimeout(timer);
        timer = setTimeout(() => own.abort(), SILENCE_MS);
        failures = 0;
        this.#onTrouble("");
      };
      let trouble;
      try {
        return await attempt(AbortSignal.any([own.signal, signal ?? own.signal]), heard);
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof Refusal) throw error;
        trouble = error instanceof Trouble ? error : new Trouble("the gateway cannot be reached");
      } finally {
        clearTimeout(timer);
        own.abort();
      }
      this.#onTrouble(trouble.message);
      await sleep(Math.max(Math.min(250 * 2 ** failures, MAX_PAUSE_MS), trouble.pauseMs));
    }
  }
}

/** A failure that may pass. */
class Trouble extends Error {
  constructor(detail, retryAfter) {
    super(detail);
    this.pauseMs = 1000 * Number(retryAfter) || 0;
  }
}
