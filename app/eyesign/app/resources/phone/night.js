// Last night: everybody at a glance, then a card each, with its strip, a pass through the episodes and the handover.

import { showVerdicts, verdictWord } from "./alarms.js";
import { Reading, tell } from "./link.js";
import { onTap } from "./taps.js";
import { edit, fill, find, page, recall, show, showEyes, toast, tr, write } from "./view.js";

export const lastNight = new Reading();

export function showNight() {
  const data = lastNight.follow(page.day ? `/api/night?day=${page.day}` : "/api/night");
  if (!show(find("#night > div"), data)) return;
  write(find("#night-title"), data.title);
  for (const way of ["previous", "next"]) {
    find(`#${way}`).disabled = !data[way];
    onTap(find(`#${way}`), () => (page.day = data[way]));
  }
  show(find("#nobody"), !data.people.length);
  write(find("#on-duty"), data.on_duty);
  // The window's table is too wide for a phone, so each of its rows becomes a sentence.
  const [header, ...rows] = data.overview;
  fill(find("#overview"), "summary", rows, (item, [name, ...cells]) => {
    write(find("h3", item), name);
    write(find("p", item), cells.flatMap((cell, n) => (cell === "–" ? [] : `${header[n + 1]}: ${cell}`)).join(" · "));
  });
  const keyOf = ({ person, bed }) => JSON.stringify([data.day, person, bed]);
  fill(find("#nights"), "night-card", data.people, (card, night) => showCard(card, night, data.day), keyOf);
}

function showCard(card, night, day) {
  write(find("h2", card), night.title);
  fill(find(".sentences", card), "p", night.sentences);
  // The strip holds only shapes and hours, and nobody's text.
  if (card.strip !== night.strip) find("svg", card).innerHTML = card.strip = night.strip;
  fill(find(".care-list", card), "p", night.cares);
  showPass(find(".pass", card), night);
  const key = `handover ${card.dataset.key}`;
  const save = edit(find("textarea", card), key, night.handover);
  const unseen = recall(key) && !["", recall(key).was, recall(key).text].includes(night.handover) ? [night.handover] : [];
  fill(find(".others", card), "p", [...unseen, ...night.other_handovers]);
  const send = async (text, was) => {
    const reply = await tell("/api/night/handover", { day, person: night.person ?? "", bed: night.bed ?? "", was, text });
    if (reply) night.handover = reply.text;
    await lastNight.load();
    return reply;
  };
  onTap(find("form button", card), async () => (await save(send)) && toast(tr("Saved")));
}

function showPass(pass, { name, unreviewed, next_episode: episode }) {
  if (!show(pass, episode)) return;
  const judge = async (verdict, was) => {
    const reply = await tell(`/api/episodes/${episode.id}/verdict`, { verdict, was });
    if (reply) toast(verdict ? `${name}: ${verdictWord(verdict)}` : tr("That was taken back."), verdict && (() => judge("", verdict)));
    await lastNight.load();
  };
  pass.dataset.meaning = episode.id;
  write(find("h3", pass), tr("Left to review: {count}", { count: unreviewed }));
  fill(find(".about", pass), "p", [episode.text, episode.alarm]);
  showEyes(find(".eyes", pass), `episodes/${episode.id}`);
  showVerdicts(pass, (verdict) => judge(verdict, ""));
}
