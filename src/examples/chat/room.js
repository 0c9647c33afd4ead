// Opens one conversation: joins its messages, marks, members, letters, draft and archive.

import { $, download, titleOf, update } from "./dom.js";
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
  const onAltered = () => list.preview(conversation, false).catch(onProblem);
  const timeline = new Timeline({ gateway, conversation, ownOrigin: self.origin, signal, onChange, onAltered, onProblem });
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

  const showSaving = (saving) => ($("archive").ariaDisabled = saving);
  showSaving(false);
  $("archive").onclick = async () => {
    if ($("archive").ariaDisabled === "true") return;
    showSaving(true);
    try {
      download(await gateway.archive(conversation, signal), `${conversation || "conversation"}.jsonl`);
    } catch (error) {
      onProblem(error);
    }
    if (!signal.aborted) showSaving(false);
  };

  update($("title"), titleOf(conversation));
  update($("room-problem"), "");
  // On a touch screen, a keyboard would rise over what the reader came to see.
  (window.matchMedia("(pointer: coarse)").matches ? $("title") : text).focus();
}
