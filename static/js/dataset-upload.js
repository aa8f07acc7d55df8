// Choosing or dropping files and folders on the list of datasets, and sending them with progress.

import { upload } from "./http.js";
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

async function submit(finding) {
  if (isBusy) return;
  const cancelling = new AbortController();
  part("[data-sending] button").onclick = () => cancelling.abort();
  show({ busy: true, status: "Listing the files" });
  try {
    const entries = await finding;
    if (!entries.some(([, file]) => file.size)) throw new Error("The upload is empty. Choose files or a folder that hold the images.");
    if (cancelling.signal.aborted) return show({});
    const bundle = tar(entries);
    const most = Number(form.dataset.mostBytes);
    if (bundle.size > most) throw new Error(`That is ${megabytes(bundle.size)}, over the limit of ${megabytes(most)}.`);
    const tops = new Set(entries.map(([path]) => path.split("/")[0]));
    const body = new FormData();
    body.set("name", tops.size === 1 ? [...tops][0] : "");
    body.set("bundle", bundle);
    const what = entries.length === 1 ? "1 file" : `${entries.length.toLocaleString("en")} files`;
    const onProgress = ({ loaded, total }) =>
      show({ busy: true, fraction: loaded / total, status: `${what}: ${megabytes(loaded)} of ${megabytes(total)}` });
    location.assign((await upload(form.action, body, { onProgress, signal: cancelling.signal })).url);
  } catch (error) {
    show({ error: error.message });
  } finally {
    form.reset();
  }
}

const named = (files) => [...files].map((file) => [file.webkitRelativePath || file.name, file]);

if (form) {
  form.addEventListener("change", ({ target }) => target.files.length && submit(named(target.files)));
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
    if (entries.length) submit(Promise.all(entries.map(walk)).then((lists) => lists.flat()));
    else if (files.length) submit(named(files));
  });
  addEventListener("pageshow", ({ persisted }) => persisted && show({}));
}
