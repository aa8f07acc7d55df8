// <job-status> keeps a job's badge, bar and time left up to date.
// When the job ends, "job-ended" bubbles from it; inside [data-reload-when-done], the page reloads.

import { follow } from "./socket.js";

const QUEUE_REFRESH_MS = 3000;
const isActive = (status) => status === "queued" || status === "running";

function timeLeft(first, last) {
  const [elapsed, done] = [last.at - first.at, last.fraction - first.fraction];
  if (!(elapsed > 0.5 && done > 0)) return "";
  const seconds = Math.ceil((elapsed / done) * (1 - last.fraction));
  return seconds < 100 ? `${seconds} s left` : `${Math.round(seconds / 60)} min left`;
}

class JobStatus extends HTMLElement {
  connectedCallback() {
    const { job, status, src } = this.dataset;
    if (src && status === "queued") this.timer = setInterval(() => this.#refetch(), QUEUE_REFRESH_MS);
    if (isActive(status)) this.stop = follow(job, (event) => this.#show(event));
  }

  disconnectedCallback() {
    clearInterval(this.timer);
    this.stop?.();
  }

  #show(event) {
    if (event.news) this.first = null;
    else this.first ??= event;
    if (event.number < Number(this.dataset.number)) return;
    if (event.status !== this.dataset.status) return this.#changeTo(event.status);
    const part = (selector) => this.querySelector(selector) ?? {};
    part("progress").value = event.fraction;
    part("[data-stage]").textContent = event.stage;
    part("[data-left]").textContent = this.first ? timeLeft(this.first, event) : "";
  }

  #changeTo(status) {
    this.dataset.status = status;
    const textContent = status[0].toUpperCase() + status.slice(1);
    Object.assign(this.querySelector(".badge"), { className: `badge ${status}`, textContent });
    if (this.dataset.src) for (const outdated of this.querySelectorAll(".badge ~ *")) outdated.remove();
    if (status === "done" && this.closest("[data-reload-when-done]")) return location.reload();
    if (!isActive(status)) this.dispatchEvent(new CustomEvent("job-ended", { bubbles: true, detail: { status } }));
    if (this.dataset.src) this.#refetch();
  }

  async #refetch() {
    const response = await fetch(this.dataset.src).catch(() => null);
    const html = response?.ok && !response.redirected && (await response.text());
    if (!html || !this.isConnected) return;
    const status = html.match(/data-status="(\w+)"/)[1];
    // An end is announced from the event, so this element must stay until that has come.
    if (isActive(status) || status === this.dataset.status) htmx.swap(this, html, { swapStyle: "outerHTML" });
  }
}

customElements.define("job-status", JobStatus);
