// A robustness report's behaviour. It imports nothing, so that a saved file can inline it.

const AT = "#at/";

// <report-points> shows in its dialog the point that the address names: "#at/point/model/…".
// The content comes from its `src` or, in a saved file, from a <template> in the document.
class ReportPoints extends HTMLElement {
  connectedCallback() {
    this.dialog = this.querySelector("dialog");
    this.dialog.addEventListener("close", () => this.#forget());
    addEventListener("hashchange", () => this.#show());
    document.addEventListener("pick", (event) => this.#pick(event));
    this.#show();
  }

  get #target() {
    return location.hash.startsWith(AT) ? location.hash.slice(AT.length) : null;
  }

  get #pointAndModel() {
    return this.#target.split("/").slice(0, 2).join("/");
  }

  #pick({ target, detail: { x, y, custom } }) {
    if (custom) location.hash = AT + custom;
    else if (this.contains(target) && this.hasAttribute("src")) location.hash = `${AT}${this.#pointAndModel}/${y}/${x}`;
  }

  #forget() {
    if (this.#target && !this.dialog.open) history.replaceState(null, "", location.pathname + location.search);
  }

  async #show() {
    const target = this.#target;
    if (!target) return this.dialog.close();
    const content = this.hasAttribute("src") ? await this.#fetch(target) : this.#find();
    if (target !== this.#target) return;
    if (!this.dialog.open) this.dialog.showModal();
    this.querySelector("[data-content]").replaceChildren(content ?? "This point could not be loaded.");
  }

  async #fetch(target) {
    const response = await fetch(`${this.getAttribute("src")}?at=${encodeURIComponent(target)}`).catch(() => null);
    if (!response?.ok || response.redirected) return null;
    return Object.assign(document.createElement("template"), { innerHTML: await response.text() }).content;
  }

  #find() {
    return document.querySelector(`template[data-point="${CSS.escape(this.#pointAndModel)}"]`)?.content.cloneNode(true);
  }
}

// <report-panels> shows the [data-panel] that its <select> names, and keeps that in the address.
class ReportPanels extends HTMLElement {
  connectedCallback() {
    const select = this.querySelector("select");
    const panels = [...this.querySelectorAll("[data-panel]")];
    const show = () => panels.forEach((panel) => (panel.hidden = panel.dataset.panel !== select.value));
    const asked = new URLSearchParams(location.search).get("classes");
    if (panels.some((panel) => panel.dataset.panel === asked)) select.value = asked;
    show();
    select.addEventListener("change", () => {
      show();
      const url = new URL(location.href);
      url.searchParams.set("classes", select.value);
      history.replaceState(null, "", url);
    });
  }
}

customElements.define("report-points", ReportPoints);
customElements.define("report-panels", ReportPanels);
