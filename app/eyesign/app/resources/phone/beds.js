// A card for each bed: its state, its eyes, its live picture, its sign button and its care notes.

import { choose } from "./dock.js";
import { ask, sleep, tell } from "./link.js";
import { SignButton } from "./sign.js";
import { arrange, copy, find, icon, showEyes, toast, word, write } from "./view.js";

const PICTURE_EVERY_MS = 250;
const PICTURE_OLD_MS = 2000;
let cards = new Map();

class Card {
  constructor() {
    this.element = copy("bed").firstElementChild;
    this.part = (selector) => find(selector, this.element);
    this.sign = new SignButton(this.element);
    this.viewing = this.fetching = false;
    this.part(".state").onclick = () => choose(this.bed);
    this.part(".view").onclick = () => this.view(!this.viewing);
    this.part(".care").onclick = () => this.offerNotes(this.part("form").hidden);
    this.part("form").onsubmit = (event) => {
      event.preventDefault();
      const text = this.part("input").value.trim();
      if (text) this.note("other", text, text);
    };
  }

  show(bed, { pictures, cares }, twin) {
    this.bed = bed;
    this.element.dataset.state = bed.state;
    this.part("path").setAttribute("d", icon(bed.state));
    write(this.part(".name"), twin ? `${bed.name} · ${bed.camera}` : bed.label);
    this.showCares(cares);
    write(this.part("h2"), bed.headline);
    write(this.part(".detail"), bed.detail);
    showEyes(this.part(".eyes"), pictures && bed.episode);
    this.sign.show(bed, pictures);
    this.part("input").placeholder = this.part("input").ariaLabel = word("other");
    this.part(".view").hidden = !pictures;
    this.view(this.viewing && pictures);
  }

  showCares(cares) {
    if (this.cares === (this.cares = JSON.stringify(cares))) return;
    const buttons = cares.map(({ care, text }) => {
      const onclick = () => this.note(care, "", text);
      return Object.assign(document.createElement("button"), { type: "button", textContent: text, onclick });
    });
    this.part(".cares").replaceChildren(...buttons);
  }

  view(viewing) {
    this.viewing = viewing;
    write(this.part(".view"), word(viewing ? "hidePicture" : "showPicture"));
    this.part(".picture").hidden = !viewing;
    if (viewing && !this.fetching) this.fetchPictures();
  }

  async fetchPictures() {
    this.fetching = true;
    while (this.viewing && cards.get(this.bed.number) === this) {
      const turn = sleep(PICTURE_EVERY_MS);
      const seen = !document.hidden && this.element.offsetParent;
      const path = `/api/beds/${this.bed.number}/picture`;
      this.present(seen && (await ask(path, { as: "blob", patience: PICTURE_OLD_MS }).catch(() => null)));
      await turn;
    }
    this.present(null);
    this.fetching = false;
  }

  // An old picture of a sleeping child must never pass for a live one.
  present(picture) {
    const image = this.part(".picture img");
    const old = image.src;
    if (picture?.size) image.src = URL.createObjectURL(picture);
    else image.removeAttribute("src");
    if (old) URL.revokeObjectURL(old);
    image.hidden = !picture?.size;
    this.part(".picture p").hidden = !image.hidden;
  }

  offerNotes(open) {
    this.part("form").hidden = !open;
    this.part(".care").setAttribute("aria-pressed", open);
    if (open) this.part("form").scrollIntoView({ block: "nearest" });
  }

  async note(care, text, said) {
    const { number, label } = this.bed;
    this.part("form").inert = true;
    const saved = await tell(`/api/beds/${number}/note`, { care, text });
    if (saved) {
      const undo = async () => (await tell(`/api/notes/${saved.id}/undo`, {})) && toast(word("undone"));
      toast(word("noted", { name: label, note: said }), undo);
      if (text) this.part("input").value = "";
      this.offerNotes(false);
    }
    this.part("form").inert = false;
  }
}

export function showBeds(state) {
  const { beds } = state;
  cards = new Map(beds.map((bed) => [bed.number, cards.get(bed.number) ?? new Card()]));
  arrange(find("#cards"), [...cards.values()].map((card) => card.element));
  for (const bed of beds) {
    const twin = beds.some((other) => other !== bed && other.label === bed.label);
    cards.get(bed.number).show(bed, state, twin);
  }
}
