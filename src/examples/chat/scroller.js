// Keeps the reader's place while messages come and go above and below it.

const AT_END_PX = 24;
const NEAR_PX = 400;

export class Scroller {
  #element;
  #lastTop = 0;

  /** Whether the view stays at the end as the content grows. Only scrolling up undoes that. */
  pinned = true;

  /** `onMove` is called whenever what is in view may have changed. */
  constructor(element, onMove, signal) {
    this.#element = element;
    const moved = () => {
      this.pinned = this.#below() < AT_END_PX || (this.pinned && element.scrollTop >= this.#lastTop);
      this.#lastTop = element.scrollTop;
      onMove();
    };
    element.addEventListener("scroll", moved, { signal });
    const sizes = new ResizeObserver(() => {
      if (this.pinned) this.toEnd();
      onMove();
    });
    sizes.observe(element);
    sizes.observe(element.firstElementChild);
    signal.addEventListener("abort", () => sizes.disconnect());
  }

  #below() {
    return this.#element.scrollHeight - this.#element.scrollTop - this.#element.clientHeight;
  }

  get nearStart() {
    return this.#element.scrollTop < NEAR_PX;
  }

  get nearEnd() {
    return this.#below() < NEAR_PX;
  }

  toEnd() {
    this.pinned = true;
    this.#scrollTo(this.#element.scrollHeight);
  }

  /** Makes a change, after which `anchor` is where it was on the screen. */
  holding(anchor, change) {
    const before = anchor.getBoundingClientRect().bottom;
    change();
    this.#scrollTo(this.#element.scrollTop + anchor.getBoundingClientRect().bottom - before);
    this.pinned = this.#below() < AT_END_PX;
  }

  #scrollTo(top) {
    this.#element.scrollTop = top;
    this.#lastTop = this.#element.scrollTop;
  }

  /** Returns those of these views whose items can be seen. */
  inView(views) {
    const frame = this.#element.getBoundingClientRect();
    return views.filter(({ item }) => {
      const { top, bottom } = item.getBoundingClientRect();
      return bottom > frame.top && top < frame.bottom;
    });
  }
}
