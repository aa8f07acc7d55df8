// The card that adds the characters that the user has labelled to a dataset.

import { send, toast } from "../http.js";

export class Keep {
  /** `onSheet` is called with the typed text of a whole sheet. */
  constructor(card, onSheet) {
    const part = (this.part = (selector) => card.querySelector(selector));
    Object.assign(this, { card, form: part("#add"), text: part("textarea") });
    part("#sheet").ontoggle = () => (this.text.value ||= this.answer.correctedText);
    part("#sheet form").onsubmit = (event) => {
      event.preventDefault();
      onSheet(this.text.value);
    };
    part("select").onchange = () => this.#showName();
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.#add();
    };
    this.#showName();
  }

  show(answer) {
    this.answer = answer;
    this.card.hidden = !answer?.characters.length;
    const count = answer?.labels.filter(Boolean).length;
    const textContent = count ? `Add ${count} labelled character${count > 1 ? "s" : ""}` : "Add";
    Object.assign(this.part("#add button"), { textContent, disabled: !count });
    this.part("[data-hint]").hidden = Boolean(count);
    this.part("[data-added]").hidden = true;
  }

  #showName() {
    const isNew = !this.part("select").value;
    this.part("[data-new]").hidden = !isNew;
    this.part("[name=name]").required = isNew;
  }

  async #add() {
    const { answer, part } = this;
    const body = new FormData(this.form);
    for (const [name, value] of answer.asked) body.set(name, value);
    body.set("models", answer.model);
    body.set("labels", JSON.stringify(answer.labels));
    part("#add button").disabled = true;
    try {
      const { summary, version, url, dataset } = await (await send(this.form.action, { method: "POST", body })).json();
      if (!part("select").value) part("select").prepend(new Option(dataset.name, dataset.id, true, true));
      this.#showName();
      answer.markAdded();
      part("[data-added] span").textContent = summary;
      Object.assign(part("[data-added] a"), { textContent: `Open ${version}`, href: url });
      part("[data-added]").hidden = false;
    } catch (error) {
      toast(error.message);
      this.show(answer);
    }
  }
}
