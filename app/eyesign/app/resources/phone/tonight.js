// Who is on duty, and tonight's list. A tap opens an episode for its verdict, or a note for deleting.

import { judgeAlarm, showVerdicts } from "./alarms.js";
import { Reading, tell } from "./link.js";
import { onTap, reveal } from "./taps.js";
import { edit, fill, find, findAll, show, showEyes, toast, tr, write } from "./view.js";

export const tonight = new Reading();
const alarm = new Reading();
let opened = null;

export function showTonight() {
  const data = tonight.follow("/api/tonight");
  if (!show(find("#tonight > div"), data)) return;
  write(find("#tonight h3"), data.title);
  fill(find("#totals"), "p", data.totals);
  showDuty(data);
  show(find("#nothing"), !data.entries.length);
  fill(find("#entries"), "entry", data.entries, showEntry, (entry) => entry.key);
}

function showDuty({ on_duty, staff }) {
  const save = edit(find("#duty"), "duty", on_duty);
  fill(find("#staff"), "option", staff);
  find("#duty").form.dataset.meaning = on_duty;
  const send = async (name) => {
    const reply = await tell("/api/duty", { name, was: on_duty });
    await tonight.load();
    return reply;
  };
  onTap(find("#duty + button"), async () => (await save(send)) && toast(tr("Saved")));
}

function showEntry(item, entry) {
  const [head, more] = item.children;
  const isOpen = opened === entry.key;
  write(find("strong", head), entry.heading);
  write(find("span", head), entry.text);
  write(find("em", head), entry.judged);
  find("em", head).className = entry.verdict ?? "unjudged";
  head.disabled = !entry.id && !entry.note;
  head.ariaExpanded = isOpen;
  onTap(head, () => {
    opened = isOpen ? null : entry.key;
    alarm.forget();
    reveal(item);
  });
  if (!show(more, isOpen)) return;
  showEyes(find(".eyes", more), entry.id && `episodes/${entry.id}`);
  show(find(".delete", more), entry.note);
  onTap(find(".delete", more), () => remove(entry));
  more.dataset.meaning = entry.text;
  if (show(find(".verdicts", more), entry.id)) showAlarm(find(".verdicts", more), entry);
}

function showAlarm(holder, { id, name }) {
  const known = alarm.follow(`/api/alarms/${id}`);
  const reload = () => Promise.all([alarm.load(), tonight.load()]);
  holder.dataset.meaning = known?.verdict;
  showVerdicts(holder, (verdict) => judgeAlarm(name, [id], verdict, known.verdict, undefined, reload));
  for (const button of findAll("button", holder)) {
    button.disabled = known?.id !== id;
    button.ariaPressed = button.value === known?.verdict;
  }
}

async function remove({ note, name, text }) {
  const restore = async () => {
    await tell(`/api/notes/${note.id}/restore`, { was: note });
    await tonight.load();
  };
  if (await tell(`/api/notes/${note.id}/undo`, { was: note })) toast(tr("{note} (deleted)", { note: `${name}: ${text}` }), restore);
  await tonight.load();
}
