// What the page knows, its words, and helpers for the document. Users' text only ever becomes textContent.

export const find = (selector, within = document) => within.querySelector(selector);
export const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];

export const NOTHING = { beds: [], tones: [], warnings: [], cares: [] };
export const page = {
  state: NOTHING,
  tab: "beds",
  // The number of the bed that was opened, and the day that Last night was turned to.
  bed: null,
  day: null,
  // An alarm and its questions come before the tab, until the user goes elsewhere.
  following: false,
  toast: null,
  // Every change to the document is made by this, from what the page knows.
  draw: () => {},
};

// What outlasts a reload. Where the browser stores nothing, it lasts as long as the page.
const kept = new Map();

function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export const recall = (key) => (kept.has(key) ? kept.get(key) : stored((all) => JSON.parse(all.getItem(key))));

export function remember(key, value) {
  kept.set(key, value);
  stored((all) => (value === null ? all.removeItem(key) : all.setItem(key, JSON.stringify(value))));
}

export function forgetAll() {
  kept.clear();
  stored((all) => all.clear());
}

// Each language has a translation of every text that the page's files give to `tr`.
let words = null;
export let language = stored((all) => all.getItem("language")) ?? navigator.language.slice(0, 2);

export function learn(given) {
  words = given;
  speak(language);
}

export function speak(code, chosen = false) {
  if (chosen) stored((all) => all.setItem("language", code));
  document.documentElement.lang = language = code in words ? code : "en";
  page.toast = null;
  translate(document);
}

export const tr = (text, fields = {}) => words[language][text].replace(/\{(\w+)\}/g, (_, name) => fields[name]);

function translate(within) {
  for (const each of findAll("[data-tr]", within)) write(each, tr(each.dataset.tr));
  for (const each of findAll("[data-label]", within)) each.ariaLabel = each.placeholder = tr(each.dataset.label);
}

// Screen readers announce every change, even one to the same text.
export function write(element, text) {
  if (element.textContent !== (text ?? "")) element.textContent = text;
}

export function show(element, visible) {
  if (element.hidden !== !visible) element.hidden = !visible;
  return visible;
}

// Gives `parent` a copy of a template, or else a plain element, for each item. An item keeps its
// element, and so its focus, and its key is what a tap on that element means.
export function fill(parent, kind, items, showItem = write, keyOf = (_, n) => n) {
  const keys = items.map((item, n) => String(keyOf(item, n)));
  const old = new Map([...parent.children].map((child) => [child.dataset.key, child]));
  for (const [key, child] of old) if (!keys.includes(key)) child.remove();
  items.forEach((item, n) => {
    const child = old.get(keys[n]) ?? make(kind);
    child.dataset.key = keys[n];
    if (parent.children[n] !== child) parent.insertBefore(child, parent.children[n] ?? null);
    showItem(child, item);
  });
}

function make(kind) {
  const made = find(`template#${kind}`)?.content.firstElementChild.cloneNode(true);
  if (made) translate(made);
  return made ?? Object.assign(document.createElement(kind), kind === "button" && { type: "button" });
}

// Shows `stored` in a field, or else what was typed there and not yet saved. Returns a function that
// saves it by `send(text, was)`, where `was` is the stored text that the typing began from.
export function edit(field, key, stored = "") {
  const draft = () => recall(key) ?? { text: stored, was: stored };
  if (field.value !== draft().text) field.value = draft().text;
  field.oninput = () => remember(key, field.value === stored ? null : { ...draft(), text: field.value });
  return async (send) => {
    const { text, was } = draft();
    const reply = await send(text, was);
    // More may have been typed meanwhile.
    if (reply && recall(key)) remember(key, draft().text === text ? null : { ...draft(), was: text });
    return reply;
  };
}

const EYES_AGAIN_MS = 5000;

// The eyes before and during the moment at `path`, or nothing.
export function showEyes(holder, path) {
  const showOne = (figure, when) => {
    const image = find("img", figure);
    write(find("figcaption", figure), when === "before" ? tr("Before") : tr("During"));
    image.onload = image.onerror = () => {
      // The link may have been down, so the next drawing after a while asks again.
      if (figure.classList.toggle("missing", !image.naturalWidth)) setTimeout(() => image.removeAttribute("src"), EYES_AGAIN_MS);
    };
    if (!image.src) image.src = `/api/${path}/${when}`;
  };
  fill(holder, "eyes", path && page.state.pictures ? ["before", "during"] : [], showOne, (when) => path + when);
}

export function toast(text, undo = null) {
  page.toast = { text, undo, until: performance.now() + (undo ? 30000 : 6000) };
}
