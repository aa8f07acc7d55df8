// The explorer's controls. Every change asks the server for a new look at the character.

import "../classify/pad.js";
import { send, toast } from "../http.js";
import { showAnswer, showField } from "./answer.js";
import { Layer } from "./planes.js";

const form = document.getElementById("controls");
const pad = form.querySelector("draw-pad");
const sliders = [...form.querySelectorAll("[type=range]")];
const neutral = (slider) => slider.nextElementSibling.dataset.neutral;
const isDrawing = () => form.elements.mode.value === "draw";

const { planes, retina } = document.getElementById("layers").dataset;
const layers = [...document.querySelectorAll(".layer")].map(
  (element) => new Layer(element, +planes, (field) => showField(field, retina)),
);

let isAsking = false;
let isStale = false;

/** One request at a time, and then one for the latest state, so that a drag never builds a queue. */
async function refresh() {
  for (const part of form.querySelectorAll("[data-mode]")) part.hidden = part.dataset.mode !== form.elements.mode.value;
  for (const slider of sliders) slider.nextElementSibling.textContent = slider.value + slider.dataset.unit;
  isStale = true;
  if (isAsking) return;
  isAsking = true;
  while (isStale) {
    isStale = false;
    await look().catch((error) => toast(error.message));
  }
  isAsking = false;
}

async function look() {
  const body = new FormData(form);
  const isBlank = isDrawing() && !pad.strokes.length;
  document.querySelector(".explorer").classList.toggle("blank", isBlank);
  if (isBlank) return void (document.getElementById("verdict").textContent = "Draw a character");
  if (isDrawing()) body.set("drawing", pad.picture());
  const answer = await (await send(form.action, { method: "POST", body })).json();
  showAnswer(answer, planes);
  for (const layer of layers) layer.show(answer.planes[layer.name]);
}

function keepInAddress() {
  const query = new URLSearchParams(new FormData(form));
  for (const slider of sliders) query.delete(slider.name, neutral(slider));
  query.delete("overlay", "");
  query.delete("mode");
  history.replaceState(null, "", `?${query}`);
}

form.oninput = refresh;
form.onchange = keepInAddress;
form.onsubmit = (event) => event.preventDefault();
for (const type of ["ink", "stroke"]) pad.addEventListener(type, refresh);
document.getElementById("clear").onclick = () => pad.clear();
document.getElementById("reset").onclick = () => {
  for (const slider of sliders) slider.value = neutral(slider);
  if (form.elements.overlay) form.elements.overlay.value = "";
  keepInAddress();
  refresh();
};
refresh();
