// Requests from scripts, and telling the user when one fails.

const TOAST_MS = 8000;

export const csrfHeaders = () => JSON.parse(document.body.getAttribute("hx-headers"));

export function toast(text) {
  const note = Object.assign(document.createElement("p"), { className: "note error", textContent: text });
  document.getElementById("toasts").replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/** The reason in a failed response, which is plain text or one of our error pages. */
export function reasonIn(body, contentType) {
  if (!contentType?.startsWith("text/html")) return body || "The server cannot be reached.";
  const page = new DOMParser().parseFromString(body, "text/html");
  return page.querySelector("[data-reason]")?.textContent ?? "That did not work.";
}

/** `fetch` with the CSRF token. A failure throws an Error whose message is fit to `toast`. */
export async function send(url, options = {}) {
  const response = await fetch(url, { ...options, headers: { ...csrfHeaders(), ...options.headers } });
  if (!response.ok) throw new Error(reasonIn(await response.text(), response.headers.get("Content-Type")));
  return response;
}

/** POST a form and give the JSON answer, as `send` would; only XMLHttpRequest reports progress. */
export const upload = (url, body, { onProgress, signal }) =>
  new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    for (const [name, value] of Object.entries(csrfHeaders())) request.setRequestHeader(name, value);
    request.upload.onprogress = onProgress;
    request.onabort = () => reject(new Error(""));
    request.onload = request.onerror = () => {
      const type = request.getResponseHeader("Content-Type");
      if (request.status === 200 && type === "application/json") resolve(JSON.parse(request.responseText));
      else reject(new Error(reasonIn(request.responseText, type)));
    };
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
