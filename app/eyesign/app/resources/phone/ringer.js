// Sound, vibration and the screen's wake lock.

import { insist } from "./link.js";
import { find } from "./view.js";

const VIBRATIONS = {
  chime: [400, 200, 400],
  insistent: [600, 150, 600, 150, 600],
  fault: [150, 150, 150, 150, 150, 150, 700],
};
// The iPhone's silent switch mutes Web Audio but not this. A tap unlocks only the one element.
const audio = find("audio");
const sounds = {};
let queue = [];

export const ringer = {
  // Why it cannot ring, as a word's key, or null if it can.
  obstacle: "needsTap",
  mayLock: false,
  onchange: () => {},
};

// The tones are held here, since the fault tone is needed just when the computer is gone.
export async function loadTones() {
  for (const tone of Object.keys(VIBRATIONS)) {
    sounds[tone] = URL.createObjectURL(await insist(`/static/${tone}.wav`, "blob"));
  }
}

export function block(obstacle) {
  ringer.obstacle = obstacle;
  ringer.onchange();
}

export async function ring(...tones) {
  const [tone] = tones;
  queue = tones.slice(1);
  if (navigator.userActivation?.hasBeenActive ?? true) navigator.vibrate?.(VIBRATIONS[tone]);
  audio.dataset.tone = tone;
  audio.src = sounds[tone];
  try {
    await audio.play();
  } catch (error) {
    // An AbortError is only a newer tone taking over.
    if (error.name !== "AbortError") block(ringer.obstacle ?? "refused");
  }
}

export function quiet() {
  queue = [];
  audio.pause();
  navigator.vibrate?.(0);
}

// Call it from a tap.
export function arm(tone) {
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  audio.addEventListener("playing", () => block(null), { once: true });
  ringer.obstacle = "refused";
  stayAwake();
  return ring(tone);
}

let lock = null;

async function stayAwake() {
  if (lock && !lock.released) return;
  try {
    lock = await navigator.wakeLock.request("screen");
    ringer.mayLock = false;
    lock.onrelease = () => (ringer.mayLock = true);
  } catch {
    ringer.mayLock = true;
  }
  ringer.onchange();
}

export function letSleep() {
  lock?.release();
}

audio.addEventListener("ended", () => queue.length && ring(...queue));
audio.addEventListener("error", () => block("refused"));
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !ringer.obstacle) stayAwake();
});
