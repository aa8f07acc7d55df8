// The Classify page. The photo stays in the browser, and is sent again whenever a choice changes.

import "./pad.js";
import "./stage.js";
import { send, upload } from "../http.js";
import { Answer } from "./answer.js";
import { Keep } from "./keep.js";

const WHOLE = [0, 0, 1, 1];
const ARCHIVE = /\.(zip|tar|tgz|tar\.\w+)$/i;

const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const [reader, source, stage, pad] = ["#reader", "#source", "photo-stage", "draw-pad"].map($);
const keep = $("#keep") && new Keep($("#keep"), read);
const chosenModels = () => all("[name=models]:checked");

let mode = "nothing";
let photo = null;
let isReading = false;
let nextForm = null;

// Reading

/** At most one request is under way, and of those that come meanwhile only the last is sent. */
async function read(text) {
  if (mode === "pad" ? !pad.strokes.length : mode !== "photo") return showAnswers([]);
  nextForm = () => formNow(text);
  if (isReading) return;
  reader.ariaBusy = isReading = true;
  while (nextForm) {
    const [body, modeThen] = [nextForm(), mode];
    nextForm = null;
    const isWanted = () => mode === modeThen && (mode === "pad" ? pad.strokes.length : !nextForm);
    try {
      const { answers, preview } = await (await send(location.pathname, { method: "POST", body })).json();
      if (!isWanted()) continue;
      if (preview) stage.image.src = preview;
      showAnswers(answers.map((json) => new Answer(json, body, focus)));
    } catch (error) {
      if (!isWanted()) continue;
      if (mode === "photo" && !stage.image.hasAttribute("src")) setMode("nothing");
      if (!body.has("text")) showAnswers([]);
      showProblem(error.message);
    }
  }
  reader.ariaBusy = isReading = false;
}

function formNow(text) {
  const form = new FormData();
  const models = chosenModels().map(({ value }) => value);
  const fields = {
    ...(mode === "pad" ? { photo: pad.picture() } : { ...photo, preview: true }),
    ...(text ? { text, models: keep.answer.model } : { models }),
    single: $("#single").checked,
  };
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  return form;
}

function showAnswers(answers) {
  showProblem("");
  $("#answers").replaceChildren(...answers.map(({ card }) => card));
  $("#answers").hidden = !answers.length;
  $("#waiting").hidden = Boolean(answers.length);
  focus(answers[0]);
}

/** The boxes on the photo, and what would be added to a dataset, are those of one answer. */
function focus(answer) {
  stage.showBoxes(answer?.characters ?? [], answer?.tiles);
  keep?.show(answer);
}

function showProblem(textContent) {
  Object.assign($("#problem"), { textContent, hidden: !textContent });
  if (textContent) $("#problem").scrollIntoView({ block: "nearest" });
}

// Where the picture comes from

function setMode(name) {
  mode = name;
  for (const part of all("[data-mode]")) part.hidden = part.dataset.mode !== mode;
  $("#draw").ariaPressed = mode === "pad";
}

function take(files) {
  if (!files.length || mode === "batch") return;
  const isBatch = files.length > 1 || ARCHIVE.test(files[0].name);
  if (isBatch && source.dataset.batchUrl) return startBatch(files);
  if (isBatch) return showProblem("Here, photos are read one at a time.");
  photo = { photo: files[0], quarter_turns: 0 };
  stage.image.removeAttribute("src");
  if (keep) keep.text.value = "";
  setMode("photo");
  showAnswers([]);
  cropTo(WHOLE);
}

async function startBatch(files) {
  const { batchUrl, mostFiles } = source.dataset;
  if (files.length > mostFiles) return showProblem(`Put more than ${mostFiles} photos in a zip.`);
  if (chosenModels().length !== 1) return showProblem("A batch is read by one model. Leave one ticked, and choose the photos again.");
  const body = new FormData();
  for (const file of files) body.append("photos", file);
  body.set("model", chosenModels()[0].value);
  body.set("single", $("#single").checked);
  setMode("batch");
  showAnswers([]);
  try {
    const onProgress = ({ loaded, total }) => ($("[data-mode=batch] progress").value = loaded / total);
    location.assign((await upload(batchUrl, body, { onProgress })).url);
  } catch (error) {
    showProblem(error.message);
  }
  setMode("nothing");
}

for (const opener of all("[data-opens]")) opener.onclick = () => $(`#${opener.dataset.opens}`).click();
for (const input of all("[type=file]")) {
  input.onchange = () => {
    take([...input.files]);
    input.value = "";
  };
}
document.onpaste = ({ clipboardData, target }) => target.matches?.("textarea") || take([...clipboardData.files]);
document.ondragleave = () => source.classList.remove("over");
document.ondragover = (event) => {
  event.preventDefault();
  source.classList.add("over");
};
document.ondrop = (event) => {
  event.preventDefault();
  source.classList.remove("over");
  take([...event.dataTransfer.files]);
};

$("#draw").onclick = () => {
  setMode(mode !== "pad" ? "pad" : stage.image.hasAttribute("src") ? "photo" : "nothing");
  read();
};
$("#undo").onclick = () => pad.undo();
$("#clear").onclick = () => pad.clear();
pad.addEventListener("stroke", () => read());
// A sharing link allows only so many tries, so there a stroke is read once it is finished.
if (!("sparing" in reader.dataset)) pad.addEventListener("ink", () => read());

// Choices

function showCropping(box) {
  stage.setFramed(box);
  $("#tools").hidden = Boolean(box);
  $("#cropping").hidden = !box;
}

function cropTo(box) {
  photo.crop = box.map((share) => Math.min(Math.max(share, 0), 1));
  $("#uncrop").hidden = String(box) === String(WHOLE);
  showCropping(null);
  read();
}

for (const button of all("[data-turn]")) {
  button.onclick = () => {
    let [left, top, width, height] = photo.crop;
    for (let turn = 0; turn < button.dataset.turn; turn++) [left, top, width, height] = [1 - top - height, left, height, width];
    photo.quarter_turns = (photo.quarter_turns + Number(button.dataset.turn)) % 4;
    cropTo([left, top, width, height]);
  };
}
$("#crop").onclick = () => {
  showCropping([0.2, 0.2, 0.6, 0.6]);
  stage.frame.focus();
};
$("#crop-apply").onclick = () => {
  const [[left, top, width, height], [x, y, across, down]] = [photo.crop, stage.framed];
  cropTo([left + x * width, top + y * height, across * width, down * height]);
  $("#crop").focus();
};
$("#crop-cancel").onclick = () => {
  showCropping(null);
  $("#crop").focus();
};
$("#uncrop").onclick = () => cropTo(WHOLE);
$("#single").onchange = () => read();

$("#models")?.addEventListener("change", () => {
  const chosen = chosenModels();
  for (const box of all("[name=models]")) box.disabled = !box.checked && chosen.length >= $("#models").dataset.most;
  $("[data-chosen]").textContent = chosen.map(({ dataset }) => dataset.name).join(", ") || "Choose a model";
  history.replaceState(null, "", `?${new URLSearchParams(chosen.map(({ value }) => ["models", value]))}`);
  read();
});
