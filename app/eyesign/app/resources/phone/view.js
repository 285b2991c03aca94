// Words, and small helpers for the document. Users' text only ever becomes textContent.

export const find = (selector, within = document) => within.querySelector(selector);
export const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];

let known = null;
let toastTimer;
export let language = remembered() ?? navigator.language.slice(0, 2);

function remembered() {
  try {
    return localStorage.getItem("language");
  } catch {
    return null;
  }
}

export function learn(given) {
  known = given;
  speak(language);
}

export function speak(code, remember = false) {
  language = code in known.words ? code : "en";
  document.documentElement.lang = language;
  translate(document);
  if (remember) localStorage.setItem("language", language);
}

export const icon = (state) => known.icons[state];

export function word(key, fields = {}) {
  return known.words[language][key].replace(/\{(\w+)\}/g, (_, name) => fields[name]);
}

function translate(within) {
  for (const each of findAll("[data-word]", within)) write(each, word(each.dataset.word));
}

// Screen readers announce every change, even one to the same text.
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function copy(template) {
  const made = find(`template#${template}`).content.cloneNode(true);
  translate(made);
  return made;
}

export function writeLines(parent, lines, className = "") {
  parent.replaceChildren(
    ...lines.map((textContent) => Object.assign(document.createElement("p"), { textContent, className })),
  );
}

// Moving an element would lose its focus, so they are left alone while their order holds.
export function arrange(parent, children) {
  const same = children.length === parent.children.length && children.every((c, n) => c === parent.children[n]);
  if (!same) parent.replaceChildren(...children);
}

export function showEyes(holder, episode, kind = "episodes") {
  if (holder.dataset.episode === (episode || "")) return;
  holder.dataset.episode = episode || "";
  holder.replaceChildren(...(episode ? [copy("eyes")] : []));
  findAll("img", holder).forEach((image, n) => {
    image.loading = "lazy";
    image.onerror = () => (image.parentElement.hidden = true);
    image.src = `/api/${kind}/${episode}/${n ? "during" : "before"}`;
  });
}

export function toast(text, undo = null) {
  const strip = find("#toast");
  find("p", strip).textContent = text;
  Object.assign(find("button", strip), { hidden: !undo, onclick: undo });
  strip.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (strip.hidden = true), undo ? 15000 : 4000);
}
