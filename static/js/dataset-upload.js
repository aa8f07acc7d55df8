// Choosing or dropping files and folders on the list of datasets, and sending them with progress.

import { csrfHeaders, reasonIn } from "./http.js";
import { tar } from "./tar.js";

const form = document.getElementById("upload");
const part = (selector) => form.querySelector(selector);
const megabytes = (bytes) => `${(bytes / 2 ** 20).toLocaleString("en", { maximumFractionDigits: 1 })} MB`;
let isBusy = false;

function show({ busy = false, status = "", fraction, error = "" }) {
  isBusy = busy;
  part("[data-choosers]").hidden = busy;
  part("[data-sending]").hidden = !busy;
  part("[role=status]").textContent = status;
  part("[role=alert]").textContent = error;
  if (fraction === undefined) part("progress").removeAttribute("value");
  else part("progress").value = fraction;
}

/** Every [path, File] in a dropped file or folder. */
async function walk(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]];
  const reader = entry.createReader();
  const found = [];
  // A folder gives its entries a hundred at a time.
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
    found.push(await Promise.all(batch.map(walk)));
  }
  return found.flat(2);
}

async function upload(finding) {
  if (isBusy) return;
  show({ busy: true, status: "Listing the files" });
  try {
    const entries = await finding;
    if (!entries.some(([, file]) => file.size)) throw new Error("The upload is empty. Choose files or a folder that hold the images.");
    const bundle = tar(entries);
    const most = Number(form.dataset.mostBytes);
    if (bundle.size > most) throw new Error(`That is ${megabytes(bundle.size)}, over the limit of ${megabytes(most)}.`);
    const tops = new Set(entries.map(([path]) => path.split("/")[0]));
    const body = new FormData();
    body.set("name", tops.size === 1 ? [...tops][0] : "");
    body.set("bundle", bundle);
    location.assign((await post(body, entries.length)).url);
  } catch (error) {
    show({ error: error.message });
  } finally {
    form.reset();
  }
}

// Only XMLHttpRequest reports how much has been sent.
const post = (body, files) =>
  new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const what = files === 1 ? "1 file" : `${files.toLocaleString("en")} files`;
    request.open("POST", form.action);
    for (const [name, value] of Object.entries(csrfHeaders())) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded, total }) =>
      show({ busy: true, fraction: loaded / total, status: `${what}: ${megabytes(loaded)} of ${megabytes(total)}` });
    request.onabort = () => reject(new Error(""));
    request.onload = request.onerror = () => {
      const type = request.getResponseHeader("Content-Type");
      if (request.status === 200 && type === "application/json") resolve(JSON.parse(request.responseText));
      else reject(new Error(reasonIn(request.responseText, type)));
    };
    part("[data-sending] button").onclick = () => request.abort();
    request.send(body);
  });

const named = (files) => [...files].map((file) => [file.webkitRelativePath || file.name, file]);

if (form) {
  form.addEventListener("change", ({ target }) => target.files.length && upload(named(target.files)));
  // The whole page takes a drop: beside the form, the browser would leave it to open the file.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("over");
    const { items, files } = event.dataTransfer;
    const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (entries.length) upload(Promise.all(entries.map(walk)).then((lists) => lists.flat()));
    else if (files.length) upload(named(files));
  });
  addEventListener("pageshow", ({ persisted }) => persisted && show({}));
}
