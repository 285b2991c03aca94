"""Two phones tap at random, often twice, over a bad link. The journal must hold what they saw.

Every clock is turned by hand, and a request travels only between two turns. So a seed gives the
same night, tap for tap, however busy the computer is.
"""

import json
import random
from collections import Counter
from itertools import permutations

import pytest

from eyesign.core.journal import notes
from support.running import wait_until

NAMES = ("Aiko", "Ben", "Chiyo")
ENOUGH = Counter(answer=4, verdict=4, note=2, silence=1, refused=8, resent=3)
# How much a thumb is drawn to each part of the page. It never aims at the rest.
PARTS = {"alarms": 8, "verdict": 8, "cares": 2, "toast": 3, "entries": 2, "nights": 3, "tiles": 2}
PARTS |= {"arm": 2, "confirm": 4, "nav": 1, "silence": 0.6, "ask-silence": 3, "care-later": 1}
# It reads the screen's words as a person does, and knows nothing of how the page guards its taps.
ONLOOKER = """(parts) => {
    const words = (within, selector) => within?.querySelector(selector)?.innerText ?? "";
    const read = (button) => {
        const part = button.closest(parts.map((id) => id === "nav" ? id : `#${id}`).join());
        const [item, own] = [button.closest("li"), words(button, "strong")];
        const bed = button.closest("#bed"), toast = button.closest("#toast");
        return {
            part: part && (part.id || "nav"),
            label: own ? String(button.matches(".alert")) : button.value || button.innerText,
            about: own || words(bed, "h1") || words(toast, "p") || words(item, "strong, h2"),
            when: words(button.closest(".pass, #verdict"), "p").match(/[0-9:]{5,}/)?.[0] ?? null,
            shown: button.closest(".verdicts")?.querySelector("[aria-pressed=true]")?.value ?? null,
        };
    };
    window.look = () => [...document.querySelectorAll("button:enabled")].flatMap((button) => {
        const box = button.getBoundingClientRect();
        // At an edge, what Chromium finds under a fraction of a pixel varies from run to run.
        const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.floor);
        // Chromium moves a tap on a sliver to whatever is beside it.
        const hits = (by) => button.contains(document.elementFromPoint(x, y + by));
        const inSight = hits(-14) && hits(14);
        const wanted = inSight && read(button).part && button.value !== "check";
        return wanted ? [[x, y, read(button)]] : [];
    });
    // Only a tap that the page takes gets past the window.
    window.pressed = [];
    document.addEventListener("click", ({ target }) => {
        if (target.closest("button")) pressed.push(read(target.closest("button")));
    }, true);
}"""
# Playwright's own clock would cost a script for each turn.
CLOCK = """
const timers = new Set(), rest = setTimeout.bind(window);
let now = 1000;
[performance.now, Date.now] = [() => now, () => now];
const start = (timer) => (timers.add(timer), timer);
window.setTimeout = (work, ms) => start({ work, at: now + ms });
window.setInterval = (work, ms) => start({ work, at: now + ms, every: ms });
window.clearTimeout = window.clearInterval = (timer) => timers.delete(timer);
const pass = async (ms) => {
    const end = now + ms, first = () => [...timers].sort((one, other) => one.at - other.at)[0];
    for (let timer; (timer = first()).at <= end; await new Promise(rest)) {
        now = timer.at;
        timer.every ? (timer.at += timer.every) : timers.delete(timer);
        timer.work();
    }
    now = end;
};
"""
# Stands between the page and the computer. A fate is a command's delay there, and back, and
# whether its answer is lost.
LINK = """
const plain = fetch, wait = (ms) => ms && new Promise((wake) => setTimeout(wake, ms));
const link = (window.link = { fates: [], waiting: [], held: 0, sent: 0 });
const carry = async (path, options, [there, back, lost]) => {
    await wait(there);
    const answer = await new Promise((done) => link.waiting.push([path, options, done]));
    await wait(back);
    return lost ? Promise.reject(new TypeError("lost")) : answer;
};
window.fetch = (path, options) => {
    if (path.startsWith("/static")) return plain(path);
    if (/picture|replay/.test(path)) return Promise.reject(new TypeError("not needed"));
    // Without `after`, the computer does not wait for news.
    if (!options.body) return carry(path.replace("after=", "since="), options, []);
    return new Promise((done, fail) => {
        link.sent++;
        link.held++;
        options.signal.onabort = () => fail(options.signal.reason);
        carry(path, options, link.fates.shift() ?? []).finally(() => link.held--).then(done, fail);
    });
};
const deliver = async (commands) => {
    const due = link.waiting.filter(([, { body }]) => !!body === commands);
    link.waiting = link.waiting.filter((each) => !due.includes(each));
    for (const [path, options, done] of due) {
        const answer = await plain(path, { ...options, signal: null });
        const data = await answer.json();
        done({ status: answer.status, ok: answer.ok, json: () => data });
    }
    return due.length;
};
link.turn = async (ms) => {
    if (await deliver(true)) return false;
    await deliver(false);
    await new Promise(rest);
    await pass(ms);
    return true;
};
// A real tone would end when the computer found the time.
HTMLMediaElement.prototype.play = async function () {
    setTimeout(() => this.dispatchEvent(new Event("ended")), 500);
};
"""


class Thumb:
    def __init__(self, phone, name, chance, bedside):
        self.phone, self.page, self.name = phone, phone.page, name
        self._chance, self._bedside = chance, bedside
        self.page.add_init_script(f"{{ {CLOCK} {LINK} ({ONLOOKER})({json.dumps(list(PARTS))}); }}")
        self.page.reload()
        wait_until(lambda: self.page.evaluate("link.waiting.length"))
        self.seen = self._spot = None

    def wait(self, ms):
        """Carry the commands that are on their way, then the news, and let time pass."""
        while not self.page.evaluate("link.turn", ms):
            self._bedside.sync()

    def look(self):
        self.wait(1000)
        buttons = self.page.evaluate("look()") or [(0, 0, {"part": "nav"})]
        weights = [PARTS[seen["part"]] for *_, seen in buttons]
        *self._spot, self.seen = self._chance.choices(buttons, weights)[0]

    def tap(self):
        """Tap where it looked, once or twice, before there has been time to look again."""
        chance = self._chance
        fates = [(0, 0, False), (0, 200, False), (0, 0, True), (4500, 0, False), (0, 4500, False)]
        self.page.evaluate("(fates) => { link.fates = fates; }", chance.choices(fates, k=2))
        taps = chance.choice([1, 2, 2])
        for _ in range(taps):
            self.wait(chance.choice([0, 120, 250, 320]))
            self.page.touchscreen.tap(*self._spot)
            self.phone.taps_taken()
        return taps

    def finish(self):
        """Let every command arrive. Return the taps that the page took, and how often it sent."""
        self.wait(350)
        while self.page.evaluate("link.held"):
            self.wait(1500)
        return self.page.evaluate("[pressed.splice(0), [link.sent, link.sent = 0][0]]")


def facts(ward, journal):
    """Return all that a tap can change, by its kind, its person and its id."""
    found = {}
    for recording, events in ward.bedside.log():
        for event in (each for each in events if not each.reason):
            found["answer", recording.person, event.id] = event.acknowledged_by
            found["verdict", recording.person, event.id] = event.verdict
    for note in notes.between(journal, 0, 2e9):
        found["note", note.person, note.id] = note.care
    return found | {("silence", "", ""): bool(ward.monitor.health().sound_pause_left_s) or None}


def explains(thumb, kind, person, old, new, thumbs):
    """Return whether the button that it saw promised this change."""
    seen = thumb.seen
    if person not in seen["about"]:
        return False
    if kind == "answer":
        return (seen["part"], seen["label"], thumb.name) == ("alarms", "true", new)
    if kind == "silence":
        return (
            seen["label"] == ("yes" if new else "Turn sound back on") and "silence" in seen["part"]
        )
    if kind == "note":
        undone = seen["label"] in ("Undo", "Delete")
        return undone or (seen["part"] == "cares" and seen["label"].lower() == new)
    # The other phone's tap may have come first.
    before = {old, *(each.seen["label"] for each in thumbs if each is not thumb)}
    if seen["label"] == "Undo":
        return seen["about"].rpartition(" ")[2].lower() in before or "Undo" in before
    return seen["label"] == new and (seen["shown"] in before or "Undo" in before)


@pytest.mark.parametrize("seed", [0])
def test_no_tap_does_what_was_not_seen(handset, ward, journal, calm, squeeze, zone, seed):
    zone("Asia/Tokyo")
    chance, done = random.Random(seed), Counter()
    cots = [ward.bedside.plug_in(f"Cot {n}", name) for n, name in enumerate(NAMES)]
    thumbs = [
        Thumb(handset(size=size), f"Phone {number}", chance, ward.bedside)
        for number, size in enumerate([(390, 720), (360, 560)], 1)
    ]
    while not done >= ENOUGH:
        done["rounds"] += 1
        assert done["rounds"] < 500, done
        cameras = ward.monitor.health().cameras
        for thumb in thumbs:
            thumb.look()
            assert sorted(thumb.phone.alarms_in_sight()) == sorted(
                c.label for c in cameras if c.trouble
            )
        quiet = [cot for cot in cots if not ward.bedside.status(cot).alerts]
        if quiet and chance.random() < 0.2:
            # Two squeezes any closer could be one episode.
            ward.bedside.idle(3, 1)
            ward.squeeze(chance.choice(quiet), calm, squeeze)
        before = facts(ward, journal)
        done["refused"] += sum(thumb.tap() for thumb in chance.sample(thumbs, 2))

        taken = []
        for thumb in thumbs:
            pressed, sent = thumb.finish()
            assert pressed in ([], [thumb.seen])
            taken += [thumb] * len(pressed)
            done.update(refused=-len(pressed), resent=sent > 1)
        after, seen = facts(ward, journal), [thumb.seen for thumb in taken]
        changes = [
            (*key[:2], before.get(key), after.get(key))
            for key in {*before, *after}
            if before.get(key) != after.get(key)
        ]
        assert any(
            all(explains(thumb, *each, taken) for thumb, each in zip(order, changes, strict=True))
            for order in permutations(taken, len(changes))
        ), (changes, seen)
        # No note is lost either. Medicine only asks for its name.
        noted = [(s["about"], s["label"].lower()) for s in seen if s["part"] == "cares"]
        stored = [(person, new) for kind, person, _, new in changes if kind == "note"]
        assert Counter(each for each in noted if each[1] != "medicine") <= Counter(stored)
        done.update(kind for kind, *_ in changes)
