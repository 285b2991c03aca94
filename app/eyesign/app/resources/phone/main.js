// Follows the computer's state, rings when it does, and raises its own alarm when it hears nothing.

import { showBeds } from "./beds.js";
import { forgetAnswers, showDock, testSound } from "./dock.js";
import { ask, insist, sleep, tell } from "./link.js";
import { backToLastNight, forgetNight, loadNight } from "./night.js";
import { block, letSleep, loadTones, ring, ringer } from "./ringer.js";
import { forgetTonight, loadTonight } from "./tonight.js";
import { find, findAll, language, learn, speak, toast, word, write, writeLines } from "./view.js";

const LATE_MS = 4000;
const CUT_OFF_MS = 10000;
const FAULT_EVERY_MS = 10000;
const HUSH_MS = 180000;
const LOAD_EVERY_MS = 10000;
const LOADERS = { tonight: loadTonight, night: loadNight };
const NOTHING = { beds: [], tones: [], warnings: [] };

// One clock stands still while the phone sleeps, and the other can be set back.
const stamp = () => [Date.now(), performance.now()];
const since = ([wall, steady]) => Math.max(Date.now() - wall, performance.now() - steady);

let state = NOTHING;
let heard = stamp();
let unpaired = false;
let everHeard = false;
let signedOff = false;
let nextFault = 0;
let hushed = false;
let tab = "beds";
let loaded = 0;
let newlyPaired = location.hash === "#paired";

const trouble = () => (unpaired ? "unpaired" : since(heard) >= CUT_OFF_MS ? "cutOff" : null);

async function follow() {
  for (;;) {
    const query = new URLSearchParams({ after: trouble() ? "" : (state.version ?? "") });
    // A phone that has lost its sound says neither, so that the computer takes it to have dropped out.
    if (!ringer.obstacle || signedOff) query.set("listening", signedOff ? 0 : 1);
    try {
      take(await ask(`/api/state?${query}`));
    } catch (error) {
      if (error.status === 401) forget();
      await sleep(unpaired ? 3000 : 500);
    }
  }
}

function take(next) {
  const before = trouble() ? NOTHING : state;
  [state, heard, unpaired, everHeard, nextFault, hushed] = [next, stamp(), false, true, 0, false];
  const waiting = state.beds.filter((bed) => bed.alarm);
  let tones = state.tones.filter(({ id }) => !before.tones.some((old) => old.id === id)).map(({ tone }) => tone);
  if (before === NOTHING) {
    // Tones that were missed are no guide to what still waits.
    tones = state.sound_pause_left_s ? [] : waiting.map((bed) => (bed.alarm === "fault" ? "fault" : "chime"));
  }
  if (tones.length && !signedOff) ring(...new Set(tones));
  const fresh = waiting.some((bed) => !before.beds.some((old) => old.number === bed.number && old.alarm === bed.alarm));
  if (fresh) open("beds");
  if (state.phone !== before.phone) find("#name").value = state.phone;
  showState();
}

function forget() {
  [state, unpaired] = [NOTHING, true];
  forgetTonight();
  forgetNight();
  forgetAnswers();
  showState();
}

function showState() {
  showBeds(state);
  writeLines(find("#warnings"), state.warnings.map((warning) => word("onComputer", { warning })), "warning");
  find("#no-beds").hidden = state.beds.length > 0;
  find("#pictures-off").hidden = state.pictures;
  const seconds = Math.ceil(state.sound_pause_left_s);
  const left = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const minutes = state.sound_pause_min;
  write(find("#pause"), seconds ? word("resumeSound", { left }) : word("pauseSound", { minutes }));
  find("#pause").classList.toggle("paused", seconds > 0);
  write(find("#name-it"), state.phone ? word("nameIt", { name: state.phone }) : "");
  tick();
}

// All that depends on the time, or on whether it can ring.
function tick() {
  const wrong = trouble();
  const now = performance.now();
  const sounding = wrong && !signedOff && (everHeard || !unpaired);
  if (wrong && find("#trouble").hidden) find("main").scrollTop = 0;
  if (sounding && now >= nextFault) {
    [nextFault, hushed] = [now + FAULT_EVERY_MS, false];
    ring("fault");
  }
  showTrouble(wrong);
  showStatus(wrong);
  showDock(state, wrong, sounding && !hushed);
  for (const each of findAll(".tab")) [each.hidden, each.inert] = [each.id !== tab || state === NOTHING, !!wrong];
  for (const each of findAll("nav button")) each.setAttribute("aria-pressed", each.value === tab);
  for (const each of findAll("[data-language]")) each.setAttribute("aria-pressed", each.lang === language);
  find("nav").hidden = state === NOTHING || !!wrong;
  find("#may-lock").hidden = !ringer.mayLock || !!ringer.obstacle;
  find("#name-it").hidden = !newlyPaired;
  find("#morning").hidden = !state.morning;
  if (tab in LOADERS && !wrong && now - loaded >= LOAD_EVERY_MS) {
    loaded = now;
    LOADERS[tab](state.pictures);
  }
}

function showTrouble(wrong) {
  document.body.classList.toggle("cut-off", !!wrong);
  find("#trouble").hidden = !wrong;
  find("#trouble-since").hidden = wrong !== "cutOff";
  if (!wrong) return;
  const time = new Date(heard[0]).toLocaleTimeString("en-GB");
  write(find("#trouble h1"), word(wrong));
  write(find("#trouble-since"), word("cutOffSince", { time }));
  write(find("#trouble-advice"), word(`${wrong}Advice`));
}

function showStatus(wrong) {
  const late = !everHeard || since(heard) >= LATE_MS;
  const key =
    (wrong !== "unpaired" && late && "connecting") ||
    ((wrong || ringer.obstacle) && "cannotRing") ||
    (state.sound_pause_left_s && "soundPaused") ||
    "listening";
  write(find("#status"), word(key));
  find("#status").classList.toggle("calm", key === "listening");
}

function open(name) {
  [tab, loaded] = [name, -Infinity];
  backToLastNight();
  newlyPaired &&= name !== "phone";
  find("main").scrollTop = 0;
  tick();
}

function connectControls() {
  for (const each of findAll("nav button")) each.onclick = () => open(each.value);
  for (const each of findAll("[data-language]")) {
    each.onclick = () => {
      speak(each.lang, true);
      showState();
    };
  }
  find("#name-it").onclick = () => open("phone");
  find("#morning").onclick = () => open("night");
  find("#test").onclick = testSound;
  find("#hush").onclick = () => {
    [nextFault, hushed] = [performance.now() + HUSH_MS, true];
    tick();
  };
  find("#pause").onclick = () => tell("/api/sound-pause", { paused: !state.sound_pause_left_s });
  find("#naming").onsubmit = async (event) => {
    event.preventDefault();
    if (await tell("/api/phone/name", { name: find("#name").value })) toast(word("saved"));
  };
  find("#sign-off").onclick = async () => {
    block("needsTap");
    signedOff = true;
    letSleep();
    await tell("/api/state?listening=0");
  };
  ringer.onchange = () => {
    signedOff &&= !!ringer.obstacle;
    tick();
  };
}

history.replaceState(null, "", "/");
learn(await insist("/static/words.json"));
await loadTones();
connectControls();
heard = stamp();
tick();
setInterval(tick, 250);
follow();
