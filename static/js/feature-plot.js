// The feature-space plot: a point shows its image on hover, and a lasso opens its images below.

import { send, toast } from "./http.js";

const holder = document.getElementById("plot");
const chart = holder.querySelector("plot-chart");
const peek = holder.querySelector(".peek");
const selected = document.getElementById("selected");
const sample = JSON.parse(holder.dataset.sample);
// The sample's images are one square sheet, row by row.
const side = Math.ceil(Math.sqrt(sample.length));
let latest;

function showImage({ points: [{ customdata: row, data }], event }) {
  const shift = `translate(${(-100 * (row % side)) / side}%, ${(-100 * Math.floor(row / side)) / side}%)`;
  peek.querySelector("img").style.transform = `scale(${side}) ${shift}`;
  peek.querySelector("figcaption").textContent = data.meta;
  peek.hidden = false;
  peek.style.left = `${Math.min(event.clientX + 12, innerWidth - peek.offsetWidth - 20)}px`;
  peek.style.top = `${event.clientY - peek.offsetHeight - 8}px`;
}

async function showSelection(selection) {
  const all = (selection?.points ?? []).map((point) => sample[point.customdata]);
  const images = all.slice(0, holder.dataset.most);
  const url = (latest = `${holder.dataset.gallery}?images=${images.join("-")}`);
  selected.hidden = true;
  if (!images.length) return;
  const page = new DOMParser().parseFromString(await (await send(url)).text(), "text/html");
  if (url !== latest) return;
  const count = images.length.toLocaleString("en");
  selected.querySelector("h2").textContent =
    images.length < all.length ? `The first ${count} of the ${all.length.toLocaleString("en")} in the loop` : `${count} in the loop`;
  selected.querySelector("a").href = url;
  selected.lastElementChild.replaceChildren(page.getElementById("picker"));
  // Its Undo button knows which tiles to draw again.
  document.getElementById("draft")?.replaceChildren(...page.getElementById("draft").childNodes);
  selected.hidden = false;
  selected.scrollIntoView({ behavior: "smooth", block: "nearest" });
}

await chart.draw(chart.figure);
chart.plot.on("plotly_hover", showImage);
chart.plot.on("plotly_unhover", () => (peek.hidden = true));
for (const type of ["plotly_selected", "plotly_click"]) {
  chart.plot.on(type, (selection) => showSelection(selection).catch((error) => toast(error.message)));
}
