// What every page has. Markup asks for behaviour with data- attributes, since no script is inline.

import "./chart.js";
import "./jobs.js";
import { reasonIn, toast } from "./http.js";

const on = (type, selector, act) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) act(element, event);
  });

for (const type of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(type, ({ detail: { xhr } }) =>
    toast(reasonIn(xhr.responseText, xhr.getResponseHeader("Content-Type"))),
  );
}

// A click on a chart loads data-pick-url, with the point in its query, into data-pick-target.
on("pick", "[data-pick-url]", async (chart, { detail }) => {
  const url = new URL(chart.dataset.pickUrl, location.href);
  for (const [name, value] of Object.entries(detail)) if (value !== undefined) url.searchParams.set(name, value);
  const target = document.querySelector(chart.dataset.pickTarget);
  await htmx.ajax("GET", url.pathname + url.search, { source: chart, target, swap: "innerHTML" });
  target.scrollIntoView({ behavior: "smooth", block: "nearest" });
});

on("change", "form[data-autosubmit]", (form) => form.requestSubmit());
on("click", "[data-back]", () => history.back());

on("click", "[data-copy]", async (button) => {
  const source = document.querySelector(button.dataset.copy);
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(source.value ?? source.textContent);
  } else {
    // A page on plain HTTP, as on a team's own network, has only the old way.
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    document.execCommand("copy");
  }
  button.dataset.copied = "";
  setTimeout(() => delete button.dataset.copied, 1500);
});

const closeMenus = (except) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(except);
};
document.addEventListener("click", ({ target }) => closeMenus(target));
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));
