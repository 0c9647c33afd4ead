// Small helpers for drawing. What anybody wrote reaches the page through textContent alone, so it is never markup.

export const $ = (id) => document.getElementById(id);

/** Returns a copy of a template's element, and a function that finds its parts. */
export function copyOf(template) {
  const item = $(template).content.firstElementChild.cloneNode(true);
  return [item, (selector) => item.querySelector(selector)];
}

/** Leaves the same text alone, or a screen reader would say it again. */
export function update(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Shows a button that its template hides. */
export function offer(button, action) {
  button.hidden = false;
  button.onclick = action;
}

export function download(bytes, name) {
  // Of this type, a browser saves it and never shows it as a page of the gateway's.
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** A conversation's name may be empty. */
export const titleOf = (name) => name || "(no name)";

/** Names a few origins, and counts the rest. */
export function some(origins) {
  const named = origins.length > 3 ? [...origins.slice(0, 2), `${origins.length - 2} others`] : origins;
  return new Intl.ListFormat("en").format(named);
}

export const dayOf = (date) => date.toLocaleDateString(undefined, { dateStyle: "long" });
export const timeOf = (date) => date.toLocaleTimeString(undefined, { timeStyle: "short" });
export const isToday = (date) => date.toDateString() === new Date().toDateString();
