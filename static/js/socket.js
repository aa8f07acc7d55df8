// The page's one WebSocket. It reconnects by itself, and no listener misses or repeats an event.
// Any job of the team changing its status also fires "job-news" on the document.

const RESYNC_MS = 10_000;
const NO_ACCESS = 4403;
const path = document.querySelector("meta[name=events]")?.content;
const jobs = new Map();
let socket;
let isDue = false;
let failures = 0;

/** Call `listener` with each of the job's events from its first. Returns a function that stops it. */
export function follow(id, listener) {
  if (!jobs.has(id)) {
    jobs.set(id, { events: [], listeners: new Set() });
    syncSoon();
  }
  const job = jobs.get(id);
  job.listeners.add(listener);
  job.events.forEach(listener);
  return () => job.listeners.delete(listener);
}

const lastNumber = (job) => job.events.at(-1)?.number ?? 0;

function syncSoon() {
  if (!isDue) queueMicrotask(sync);
  isDue = true;
}

function sync() {
  isDue = false;
  if (socket?.readyState !== WebSocket.OPEN) return;
  for (const [id, job] of jobs) if (!job.listeners.size) jobs.delete(id);
  const lasts = [...jobs].map(([id, job]) => [id, lastNumber(job)]);
  socket.send(JSON.stringify({ follow: Object.fromEntries(lasts) }));
}

function receive(event) {
  const job = jobs.get(event.job);
  // News can cross the request to follow its job; the server then sends it again in its turn.
  if (job && (event.number === lastNumber(job) + 1 || (event.skips && event.number > lastNumber(job)))) {
    job.events.push(event);
    for (const listener of job.listeners) listener(event);
  }
  if (event.news) document.dispatchEvent(new CustomEvent("job-news", { detail: event }));
}

function connect() {
  socket = new WebSocket(new URL(path, location.href).href.replace("http", "ws"));
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onopen = () => {
    if (failures) document.dispatchEvent(new CustomEvent("job-news", { detail: {} }));
    failures = 0;
    delete document.body.dataset.offline;
    sync();
  };
  socket.onclose = ({ code }) => {
    if (code === NO_ACCESS) return location.reload();
    if (failures > 1) document.body.dataset.offline = "";
    setTimeout(connect, Math.min(250 * 2 ** failures++, 5000));
  };
}

if (path) {
  connect();
  setInterval(sync, RESYNC_MS);
}
