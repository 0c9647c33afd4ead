// Who gets what is written in the open conversation: a line in its header, and a dialog that changes it.

import { $, copyOf, offer, some, update } from "./dom.js";
import { sleep } from "./gateway.js";
import { load, save } from "./saved.js";

const REFRESH_MS = 10_000;

/** Returns a letter's `to`. It has none where the gateway knows whom to send to. */
export function destinations({ conversation, listed, via }) {
  return listed || via ? undefined : (load(`to ${conversation}`) ?? []);
}

/** Runs until the signal stops it, or a request is refused. */
export async function keepMembersCurrent({ gateway, conversation, self, signal }) {
  const mayManage = self.scopes.includes("manage");
  let { peers = [] } = self;
  let rule = null;
  let drawn = "";

  function show(latest) {
    rule = latest;
    $("show-members").disabled = false;
    const to = rule.via ? [rule.via] : (destinations(rule) ?? rule.members);
    update($("route"), rule.via ? `Through ${rule.via}` : to.length > 0 ? `With ${some(to)}` : "Only this gateway");
    $("alone").hidden = to.length > 0;

    // Drawing the same again would take the focus from a button.
    const state = JSON.stringify([rule, peers]);
    if (state === drawn) return;
    drawn = state;
    const others = peers.filter((peer) => !rule.members.includes(peer));
    update($("rule"), explanation(rule));
    $("member-list").replaceChildren(memberItem(self.origin), ...rule.members.map(memberItem));
    $("peer").replaceChildren(...others.map((peer) => new Option(peer, peer)));
    $("invite").hidden = others.length === 0;
    $("no-peers").hidden = !mayManage || others.length > 0;
    $("no-manage").hidden = mayManage;
    $("address").hidden = mayManage || !destinations(rule);
  }

  function memberItem(origin) {
    const [item, part] = copyOf("member");
    part(".name").textContent = origin;
    if (origin === self.origin) {
      part(".hint").textContent = "This gateway";
    } else if (mayManage) {
      part("button").ariaLabel = `Remove ${origin}`;
      offer(part("button"), () => change({ remove: [origin] }));
    }
    return item;
  }

  async function attempt(action) {
    update($("members-problem"), "");
    try {
      await action();
    } catch (error) {
      if (!signal.aborted) update($("members-problem"), error.message);
    }
  }

  const change = (edit) =>
    attempt(async () => {
      show(await gateway.changeMembers(conversation, edit, signal));
      $($("invite").hidden ? "close-members" : "peer").focus();
    });

  const open = () =>
    attempt(async () => {
      $("history").checked = false;
      $("to").value = destinations(rule)?.join(", ") ?? "";
      $("members").showModal();
      ({ peers = [] } = await gateway.self(signal));
      show(rule);
    });

  $("show-members").onclick = $("show-invite").onclick = open;
  $("close-members").onclick = () => $("members").close();
  $("invite").onsubmit = () => change({ add: [$("peer").value], history: $("history").checked });
  $("address").onsubmit = () => {
    save(`to ${conversation}`, $("to").value.split(/[\s,;]+/).filter(Boolean));
    show(rule);
    $("members").close();
  };
  $("alone").hidden = $("show-members").disabled = true;
  update($("route"), "");

  for (; !signal.aborted; await sleep(REFRESH_MS)) {
    if (rule && document.hidden) continue;
    const known = rule;
    const latest = await gateway.members(conversation, signal);
    // A change that was made meanwhile is newer.
    if (rule === known) show(latest);
  }
}

function explanation({ listed, relay, via }) {
  return [
    listed
      ? "Only members' messages are taken in. Each gateway keeps its own list."
      : "There is no list yet, so any peer may write here. Once there is one, only its members may.",
    via && `What you write goes to ${via}, which passes it on.`,
    relay && "This gateway passes each member's messages to the others.",
  ]
    .filter(Boolean)
    .join(" ");
}
