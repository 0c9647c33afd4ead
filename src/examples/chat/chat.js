// Signs in, and opens the conversation that the URL names.

import { ConversationList, conversationInUrl, linkTo } from "./conversations.js";
import { $, titleOf, update } from "./dom.js";
import { Gateway } from "./gateway.js";
import { Outbox } from "./outbox.js";
import { openRoom } from "./room.js";
import { forgetAll, load, save } from "./saved.js";

const TITLE = document.title;

/** Stops the conversation that is open. */
let room = new AbortController();

function askForToken(problem) {
  save("token", null);
  $("sign-in").hidden = false;
  update($("sign-in-problem"), problem);
  $("token").focus();
}

async function signIn(token) {
  const gateway = new Gateway(token, {
    onTrouble: (cause) => update($("status"), cause && `Reconnecting: ${cause}`),
    // The token has been removed. A reload ends all that used it, and then asks for another.
    onSignedOut: () => $("app").hidden || window.location.reload(),
  });
  try {
    const self = await gateway.self();
    if (!self.scopes.includes("read")) throw new Error("the token lacks the scope read");
    // An impatient second sign-in may have been answered first.
    if (!$("app").hidden) return;
    save("token", token);
    start(gateway, self);
  } catch (error) {
    askForToken(`Not signed in: ${error.message}.`);
  }
}

function start(gateway, self) {
  const session = { gateway, self, list: new ConversationList(gateway, self.origin), outbox: new Outbox(gateway) };
  $("token").value = "";
  $("sign-in").hidden = true;
  $("app").hidden = false;
  update($("origin"), self.origin);
  $("name").value = self.prefix;
  $("open").onsubmit = () => {
    window.location.hash = linkTo($("name").value.trim());
    $("name").value = self.prefix;
  };
  window.addEventListener("hashchange", () => route(session));
  $("name").focus();
  route(session);
}

function route(session) {
  const name = conversationInUrl();
  room.abort();
  room = new AbortController();
  document.title = name === null ? TITLE : `${titleOf(name)} · ${TITLE}`;
  $("app").classList.toggle("in-room", name !== null);
  $("members").close();
  session.list.select(name);
  if (name === null) session.outbox.showIn(null);
  else openRoom(session, name, room.signal);
}

document.addEventListener("submit", (event) => event.preventDefault());

$("sign-in").onsubmit = () => {
  if (window.isSecureContext) signIn($("token").value.trim());
  else askForToken("Open this page over HTTPS or on localhost, so that the token does not travel in the clear.");
};

$("sign-out").onclick = () => {
  forgetAll();
  window.location.replace(window.location.pathname);
};

if (load("token")) signIn(load("token"));
else askForToken("");
