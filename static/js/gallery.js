// Editing a dataset by mouse and keyboard. The forms work without this; with it, a step is sent in
// the background, and only the parts marked data-drafted are replaced, so the focus stays put.

import { send, toast } from "./http.js";

const picker = () => document.getElementById("picker");
const boxes = () => [...(picker()?.querySelectorAll("[name=picked]") ?? [])];
const button = (action) => picker().querySelector(`[name=action][value=${action}]`);
const isBox = (element) => element.name === "picked";
const actionOf = (form, submitter) => submitter?.getAttribute("formaction") ?? form.getAttribute("action");

let current = null; // The tile that had the focus last.
let anchor = null; // Where a range made with Shift starts.
let sending = Promise.resolve(); // Steps go one at a time, so that they arrive in order.

function showCount() {
  const count = boxes().filter((box) => box.checked).length;
  picker().querySelector("output").value = count && !picker().elements.all.checked ? `${count} selected` : "";
}

function select(isChosen) {
  boxes().forEach((box, place) => (box.checked = isChosen(place)));
  picker().elements.all.checked = false;
  showCount();
}

function selectRange(to) {
  const [first, last] = [boxes().indexOf(anchor?.isConnected ? anchor : to), boxes().indexOf(to)].sort((a, b) => a - b);
  const before = boxes().map((box) => box.checked);
  select((place) => before[place] || (place >= first && place <= last));
}

/** The tile that an arrow, Home or End leads to. Rows differ in length where tiles are grouped. */
function neighbour(box, key) {
  const all = boxes();
  const place = all.indexOf(box);
  if (key !== "ArrowUp" && key !== "ArrowDown") {
    return all[{ ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: all.length - 1 }[key]];
  }
  const from = box.getBoundingClientRect();
  const distance = (other) => {
    const { top, left } = other.getBoundingClientRect();
    const rows = key === "ArrowUp" ? from.top - top : top - from.top;
    return rows > from.height / 2 ? rows * 1000 + Math.abs(left - from.left) : Infinity;
  };
  return all.reduce((best, other) => (distance(other) < distance(best) ? other : best), box);
}

function step(form, submitter) {
  const body = new FormData(form, submitter);
  if (form === picker()) {
    // With nothing selected, a step is for the focused tile, and then the next one's turn comes.
    const isForCurrent = current?.isConnected && !body.has("picked") && !body.has("all");
    if (isForCurrent) body.append("picked", current.value);
    const next = isForCurrent ? (neighbour(current, "ArrowRight") ?? current) : current;
    select(() => false);
    next?.focus({ preventScroll: !isForCurrent });
  }
  sending = sending
    .then(() => send(actionOf(form, submitter), { method: "POST", body }))
    .then(async (response) => {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      for (const part of page.querySelectorAll("[data-drafted]")) {
        document.getElementById(part.id)?.replaceChildren(...part.childNodes);
      }
    })
    .catch((error) => toast(error.message));
}

function onTileKey(event) {
  const { key, target: box } = event;
  const { name } = picker().elements;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "a") return;
    select(() => true);
  } else if (/^(Arrow|Home|End)/.test(key)) {
    const next = neighbour(box, key) ?? box;
    if (!event.shiftKey) anchor = next;
    else if (anchor ??= box) selectRange(next);
    next.focus();
  } else if (key === "Delete" || key === "Backspace") {
    button("remove").click();
  } else if (key === "Enter") {
    (button("fix") ?? button("relabel")).click();
  } else if (key === "Escape") {
    select(() => false);
  } else {
    // A character starts a class name, and lands in the field that takes the focus.
    if (key === "Dead" || key === "Process" || /^\S$/u.test(key)) {
      name.value = "";
      name.focus({ preventScroll: true });
    }
    return;
  }
  event.preventDefault();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "z" && (event.ctrlKey || event.metaKey) && target.type !== "text") {
    sending.then(() => document.getElementById("undo")?.click());
  } else if (isBox(target)) {
    onTileKey(event);
  } else if (key === "Escape" && target.form === picker()) {
    current?.focus();
  }
});

document.addEventListener("focusin", ({ target }) => {
  if (!isBox(target)) return;
  current = target;
  for (const box of boxes()) box.tabIndex = box === target ? 0 : -1;
});

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.dataset.confirm && !confirm(target.dataset.confirm)) event.preventDefault();
  if (isBox(target)) {
    picker().elements.all.checked = false;
    if (event.shiftKey) selectRange(target);
    else anchor = target;
  }
  if (picker()?.contains(target)) showCount();
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if ("step" in form.dataset || (submitter && "step" in submitter.dataset)) {
    event.preventDefault();
    step(form, submitter);
  } else if (form.closest("#draft")) {
    // Saving waits for the steps that are still on their way.
    event.preventDefault();
    sending.then(() => {
      const shown = document.querySelector("#draft form");
      shown?.setAttribute("action", actionOf(form, submitter));
      shown?.submit();
    });
  }
});
