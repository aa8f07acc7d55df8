// <report-live> fills in its curves from the job's events, as `live_marks` sends them.

import { follow } from "./socket.js";

const REDRAW_MS = 200;

function filled(figure, marksBySeverity) {
  const x = [...marksBySeverity.keys()].sort((a, b) => a - b);
  const models = figure.data.length / 2;
  const data = figure.data.map((trace, index) => {
    const [y, low, high, text] = [0, 1, 2, 3].map((part) => x.map((at) => marksBySeverity.get(at)[index % models][part]));
    return index < models ? { ...trace, x: [...x, ...x.toReversed()], y: [...high, ...low.toReversed()] } : { ...trace, x, y, text };
  });
  return { ...figure, data };
}

class ReportLive extends HTMLElement {
  #marks = new Map();
  #stale = new Set();

  connectedCallback() {
    this.stop = follow(this.dataset.job, ({ data }) => data?.marks && this.#add(data));
  }

  disconnectedCallback() {
    this.stop();
  }

  #add({ severities, marks }) {
    if (!this.#stale.size) setTimeout(() => this.#redraw(), REDRAW_MS);
    for (const [sweep, severity] of Object.entries(severities)) {
      this.#marks.set(sweep, (this.#marks.get(sweep) ?? new Map()).set(severity, marks));
      this.#stale.add(sweep);
    }
  }

  #redraw() {
    for (const sweep of this.#stale) {
      const chart = this.querySelector(`plot-chart[data-sweep="${sweep}"]`);
      chart.draw(filled(chart.figure, this.#marks.get(sweep)));
    }
    this.#stale.clear();
  }
}

customElements.define("report-live", ReportLive);
