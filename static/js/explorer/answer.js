// The top stage's answer: the pictures, the orientation dial and the class scores.

const $ = (selector) => document.querySelector(selector);

function verdict({ answers, angle, pair, fits }) {
  const [first, second] = answers.map(([name]) => `“${name}”`);
  if (pair) return `Read as ${first} and ${second}, overlaid`;
  if (fits.length === 1) return `Read as ${first}`;
  const degrees = Math.abs(Math.round(angle));
  return `Read as ${first}, ${degrees ? `turned ${degrees}° to the ${angle > 0 ? "left" : "right"}` : "upright"}`;
}

/** A wedge about an angle that runs anticlockwise from the top. */
function wedge(angle, halfWidth, length) {
  const corner = (degrees) => [Math.sin, Math.cos].map((f) => -length * f((degrees * Math.PI) / 180));
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("d", `M0 0L${corner(angle - halfWidth)}A${length} ${length} 0 0 0 ${corner(angle + halfWidth)}`);
  return path;
}

function score([name, probability]) {
  const row = $("#score").content.cloneNode(true);
  row.querySelector("b").textContent = name;
  row.querySelector("progress").value = probability;
  row.querySelector("span").textContent = `${(100 * probability).toFixed(1)}%`;
  return row;
}

export function showAnswer(look, planes) {
  $("#verdict").textContent = verdict(look);
  for (const [name, uri] of Object.entries(look.pictures)) $(`[data-picture=${name}]`).setAttribute("href", uri);
  $("#frame").setAttribute("transform", `matrix(${look.frame})`);
  $("#scores").replaceChildren(...look.answers.map(score));
  const best = Math.max(1e-6, ...look.fits.map(([, fit]) => fit));
  $("#dial g").replaceChildren(...look.fits.map(([angle, fit]) => wedge(angle, 165 / planes, Math.max(fit / best, 0.05))));
  $("#dial > path").setAttribute("transform", `rotate(${-look.angle})`);
}

/** Outline a receptive field, in cells of a retina of that side, on the retina and on the image. */
export function showField(field, side) {
  for (const circle of document.querySelectorAll(".receptive")) {
    for (const name of ["cx", "cy", "r"]) circle.setAttribute(name, field ? field[name] / side : 0);
  }
}
