// One model's answer as a card: the text, a tile for each character, and the chosen one's classes.

const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const percent = (share) => `${(Math.floor(1000 * share) / 10).toFixed(1)}%`;

export class Answer {
  /** `asked` is the form that gave this answer. `onTouch` is called when the user works on it. */
  constructor(json, asked, onTouch) {
    Object.assign(this, json, { asked, onTouch, isTyped: asked.has("text") });
    /** What the user has said each character is, or null. */
    this.labels = this.characters.map(({ label }) => (this.isTyped ? label : null));
    this.card = fromTemplate("answer");
    this.#part("[data-name]").textContent = this.isTyped ? "As you typed it" : this.name;
    this.#part("[data-text]").id = `text-${this.model}`;
    this.#part("[data-copy]").dataset.copy = `#text-${this.model}`;
    this.#part("[data-unlabel]").onclick = () => this.#label(null);
    this.#part("form").onsubmit = (event) => {
      event.preventDefault();
      this.#label(this.#part("input").value.trim() || null);
      event.target.reset();
    };
    this.#showVerdict();
    this.#makeTiles();
    const confidences = this.characters.map(({ confidence }) => confidence);
    if (confidences.length) this.#choose(confidences.indexOf(Math.min(...confidences)));
    this.#showLabels();
  }

  get correctedText() {
    return this.#part("[data-text]").textContent;
  }

  /** The labels become the answer, so that they stay in the text but are not added twice. */
  markAdded() {
    for (const [index, label] of this.labels.entries()) if (label) Object.assign(this.characters[index], { label, sure: true });
    this.labels.fill(null);
    this.#showLabels();
    this.onTouch(this);
  }

  #showLabels() {
    const lines = [];
    for (const [index, { label, line, sure }] of this.characters.entries()) {
      const [tile, given] = [this.tiles[index], this.labels[index]];
      tile.className = given ? "labelled" : sure ? "" : "unsure";
      tile.lastChild.textContent = given ?? label;
      (lines[line] ??= []).push(given ?? label);
    }
    const between = this.labels.some((label) => label?.length > 2) ? " " : this.separator;
    this.#part("[data-text]").textContent = lines.map((line) => line.join(between)).join("\n");
    this.#part("[data-unlabel]").hidden = !this.labels[this.chosen];
    for (const button of this.#part("[data-top]").children) button.ariaPressed = button.value === this.labels[this.chosen];
  }

  #part(selector) {
    return this.card.querySelector(selector);
  }

  #showVerdict() {
    const isEmpty = !this.characters.length;
    const doubts = this.characters.filter(({ sure }) => !sure).length;
    const which = this.characters.length > 1 ? ` of ${doubts} of ${this.characters.length}` : "";
    const badge = this.#part("[data-verdict]");
    badge.textContent = isEmpty ? "Nothing found" : this.sure ? `Sure, ${percent(this.confidence)}` : `Not sure${which}`;
    badge.classList.add(this.sure ? "good" : "warn");
    badge.hidden = this.isTyped;
    this.#part("[data-nothing]").hidden = !isEmpty;
    for (const part of ["[data-text]", "[data-copy]", "[data-detail]"]) this.#part(part).hidden = isEmpty;
    this.#part("[data-lines]").hidden = this.characters.length < 2;
  }

  #makeTiles() {
    const rows = [];
    this.tiles = this.characters.map(({ seen, line }, index) => {
      const tile = element("button", { type: "button", tabIndex: -1 });
      tile.append(element("img", { className: "glyph", src: seen, alt: "" }), element("span"));
      tile.onclick = () => {
        this.#choose(index);
        this.#showLabels();
        this.onTouch(this);
      };
      (rows[line] ??= element("div", { className: "glyphs" })).append(tile);
      return tile;
    });
    this.#part("[data-lines]").append(...rows);
    // The tiles are one stop for the Tab key, however many there are.
    this.#part("[data-lines]").onkeydown = ({ key }) => {
      const next = this.tiles[this.chosen + { ArrowLeft: -1, ArrowRight: 1 }[key]];
      next?.click();
      next?.focus();
    };
  }

  #choose(index) {
    Object.assign(this.tiles[this.chosen] ?? {}, { ariaCurrent: null, tabIndex: -1 });
    Object.assign(this.tiles[(this.chosen = index)], { ariaCurrent: true, tabIndex: 0 });
    const { seen, top } = this.characters[index];
    this.#part("[data-detail] img").src = seen;
    const buttons = top.map(({ label, probability }) => {
      const button = Object.assign(fromTemplate("top-class"), { value: label, onclick: () => this.#label(label) });
      const [name, bar, number] = button.children;
      [name.textContent, bar.value, number.textContent] = [label, probability, percent(probability)];
      return button;
    });
    this.#part("[data-top]").replaceChildren(...buttons);
  }

  #label(label) {
    this.labels[this.chosen] = label;
    this.#showLabels();
    this.onTouch(this);
  }
}
