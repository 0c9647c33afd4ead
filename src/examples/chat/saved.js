// What outlives a reload of this tab: the token, drafts, and letters that are not yet sent.

// Two gateways behind one proxy share a web origin, and must not get each other's tokens.
const PLACE = `splicesig ${window.location.pathname.replace(/index\.html$/, "")} `;

/** Has the same, for when the browser's storage is blocked or full. */
const memory = new Map();

function stored(use) {
  try {
    return use(window.sessionStorage);
  } catch {
    return null;
  }
}

export function load(key) {
  return memory.get(key) ?? stored((storage) => JSON.parse(storage.getItem(PLACE + key)));
}

/** Null forgets it. */
export function save(key, value) {
  memory.set(key, value);
  stored((storage) => {
    // First, so that a value that does not fit leaves no older one behind.
    storage.removeItem(PLACE + key);
    if (value !== null) storage.setItem(PLACE + key, JSON.stringify(value));
  });
}

export function forgetAll() {
  stored((storage) => {
    for (const key of Object.keys(storage)) if (key.startsWith(PLACE)) storage.removeItem(key);
  });
}
