// Opens one conversation: joins its messages, marks, members, letters and draft.

import { $, titleOf, update } from "./dom.js";
import { keepMarksCurrent } from "./marks.js";
import { keepMembersCurrent } from "./members.js";
import { load, save } from "./saved.js";
import { Timeline } from "./timeline.js";

/** All that it starts ends with the signal. */
export function openRoom({ gateway, self, list, outbox }, conversation, signal) {
  const onProblem = (error) => signal.aborted || update($("room-problem"), error.message);
  const onChange = () => {
    outbox.refresh();
    list.saw(timeline.newestLeaf());
  };
  const timeline = new Timeline({ gateway, conversation, ownOrigin: self.origin, signal, onChange, onProblem });
  keepMarksCurrent({ gateway, conversation, timeline, signal }).catch(onProblem);
  keepMembersCurrent({ gateway, conversation, self, signal }).catch(onProblem);

  const text = $("text");
  const saveDraft = () => save(`draft ${conversation}`, text.value || null);
  function write(draft) {
    text.value = draft;
    saveDraft();
    text.focus();
  }

  outbox.showIn({
    name: conversation,
    shows: (leaf) => timeline.has(leaf),
    edit: (refused) => write([refused, text.value].filter(Boolean).join("\n")),
  });
  text.value = load(`draft ${conversation}`) ?? "";
  text.oninput = saveDraft;
  text.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (text.value) $("compose").requestSubmit();
  };
  $("compose").onsubmit = () => {
    outbox.add(conversation, text.value.toWellFormed());
    write("");
    timeline.showLatest();
  };
  $("latest").onclick = () => {
    timeline.showLatest();
    $("scroller").focus();
  };

  update($("title"), titleOf(conversation));
  update($("room-problem"), "");
  // On a touch screen, a keyboard would rise over what the reader came to see.
  (window.matchMedia("(pointer: coarse)").matches ? $("title") : text).focus();
}
