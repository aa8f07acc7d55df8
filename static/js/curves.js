// Fills in unfinished runs' curves as their events come, and shows the latest matrix and pictures.

import { follow } from "./socket.js";

await customElements.whenDefined("plot-chart");

const { runs, matrices } = JSON.parse(document.getElementById("live-runs").textContent);
const charts = [...document.querySelectorAll("plot-chart[data-measure]")];
const matrixCard = document.getElementById("live-matrix");
const picturesCard = document.getElementById("live-pictures");
let latest;
let isDue = false;

function receive(run, { status, data }) {
  run.isRunning = status === "running";
  run.isActive = run.isRunning || status === "queued";
  if (data?.point) {
    // A run that resumes goes back to its checkpoint.
    while (run.points.at(-1)?.fraction > data.point.fraction) run.points.pop();
    run.points.push(data.point);
  }
  run.confusion = data?.confusion ?? run.confusion;
  run.pictures = data?.pictures ?? run.pictures;
  if (!isDue) requestAnimationFrame(draw);
  isDue = true;
}

function draw() {
  isDue = false;
  for (const chart of charts) drawCurves(chart, chart.dataset.measure);
  if (!latest?.isRunning) latest = runs.find((run) => run.isRunning);
  // Between two runs the last matrix stays, so that the charts beside it keep their size.
  matrixCard.hidden = !runs.some((run) => run.isActive) || !(latest?.confusion || matrixCard.shown);
  picturesCard.hidden = !latest?.pictures;
  if (latest?.confusion) drawMatrix(latest);
  if (latest?.pictures) drawPictures(latest);
}

function drawCurves(chart, measure) {
  const data = chart.figure.data.map((trace) => {
    const points = runs.find(({ job }) => job === trace.meta)?.points.filter((point) => measure in point);
    return points ? { ...trace, x: points.map((point) => point.fraction), y: points.map((point) => point[measure]) } : trace;
  });
  chart.draw({ ...chart.figure, data });
}

function drawMatrix({ name, matrix, confusion }) {
  if (matrixCard.shown === confusion) return;
  matrixCard.shown = confusion;
  const { data, layout } = matrices[matrix];
  const z = layout.xaxis.classes.map((_, row, all) => all.map(() => 0));
  for (const [truth, answer, count] of confusion) z[truth][answer] = count;
  matrixCard.querySelector("h2").textContent = `${name}, on validation images`;
  matrixCard.querySelector("plot-chart").draw({ data: [{ ...data[0], z, zmax: confusion[0]?.[2] }], layout });
}

function drawPictures({ name, pictures }) {
  if (picturesCard.shown === pictures) return;
  picturesCard.shown = pictures;
  const images = pictures.uris.map((src) => Object.assign(new Image(), { src, alt: "", className: "glyph" }));
  picturesCard.querySelector("h2").textContent = `${name}: ${pictures.title}`;
  picturesCard.querySelector(".glyphs").replaceChildren(...images);
}

for (const run of runs) {
  run.points = [];
  follow(run.job, (event) => receive(run, event));
}
